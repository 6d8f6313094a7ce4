import java.util.*;

/** Another thread's stack, taken at any moment, has each call once and in order, whether or not it is inlined by then. */
public class Main {
    static final List<String> CHAIN = List.of("work", "outer", "middle", "inner");
    static volatile boolean isDone;
    static volatile long turns;

    static void inner() { for (int i = 0; i < 50 && !isDone; i++) turns++; }
    static void middle() { inner(); turns++; }
    static void outer() { middle(); turns++; }
    static void work() { while (!isDone) outer(); }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(Main::work);
        worker.setDaemon(true);
        worker.start();
        int deepest = 0;
        for (int samples = 0; samples < 300 || turns < 2_000_000 || deepest < CHAIN.size(); samples++) {
            List<String> calls = new ArrayList<>();
            for (StackTraceElement frame : worker.getStackTrace())
                if (frame.getClassName().equals("Main")) calls.add(0, frame.getMethodName());
            if (calls.size() > CHAIN.size() || !calls.equals(CHAIN.subList(0, calls.size()))) throw new AssertionError(calls);
            deepest = Math.max(deepest, calls.size());
        }
        isDone = true;
        worker.join();
        System.out.println(CHAIN.subList(0, deepest));
    }
}
