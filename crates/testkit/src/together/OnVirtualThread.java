import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** {@code OnVirtualThread CLASS ARGUMENT...} calls that class's {@code main} on a virtual thread. It needs JDK 21. */
public class OnVirtualThread implements Runnable {
    private final String[] arguments;
    private Throwable failure;

    private OnVirtualThread(String[] arguments) {
        this.arguments = arguments;
    }

    public static void main(String[] arguments) throws Throwable {
        OnVirtualThread program = new OnVirtualThread(arguments);
        // It is compiled for Java 8, along with the agent.
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        Thread thread = (Thread) Class.forName("java.lang.Thread$Builder").getMethod("unstarted", Runnable.class).invoke(builder, program);
        thread.setName("main");
        thread.start();
        thread.join();
        if (program.failure != null) throw program.failure;
    }

    public void run() {
        try {
            Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
            main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
        } catch (InvocationTargetException e) {
            failure = e.getCause();
        } catch (Throwable e) {
            failure = e;
        }
    }
}
