// Scoped values and thread locals go with a virtual thread, and don't stay on its carrier.
import java.util.*;
import java.util.concurrent.*;

public class Main {
    static final ScopedValue<String> NAME = ScopedValue.newInstance();
    static final ThreadLocal<Integer> NUMBER = new ThreadLocal<>();

    static String afterYield() {
        String before = NAME.orElse("unbound");
        Thread.yield();
        return before + "=" + NAME.orElse("unbound");
    }

    static String visit(int number) {
        NUMBER.set(number);
        String inside = ScopedValue.where(NAME, "outer" + number).call(() ->
            afterYield() + " " + ScopedValue.where(NAME, "inner" + number).call(Main::afterYield) + " " + afterYield());
        return inside + " " + afterYield() + " " + NUMBER.get();
    }

    public static void main(String[] args) throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Callable<String>> tasks = List.of(() -> visit(1), () -> visit(2), () -> visit(3));
            for (Future<String> result : threads.invokeAll(tasks)) System.out.println(result.get());
        }
    }
}
