// An interpreter of another language recurses through reflection, on threads with the default stack.
import java.lang.reflect.Method;

public class Main {
    public static int descend(Method self, int depth) throws Exception {
        return depth == 0 ? 0 : 1 + (int) self.invoke(null, self, depth - 1);
    }

    public static void main(String[] args) throws Exception {
        Method descend = Main.class.getMethod("descend", Method.class, int.class);
        var task = new java.util.concurrent.FutureTask<>(() -> descend(descend, 1100));
        new Thread(task).start();
        System.out.println(task.get());
    }
}
