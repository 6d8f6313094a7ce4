// Frames keep their values and handlers while they wait in the heap, whatever happens to objects and code meanwhile.
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static class Shape { int corners() { return 0; } }
    static class Square extends Shape { @Override int corners() { return 4; } }
    record Pair(int left, String right) {}

    static volatile boolean parks;
    static Shape shape = new Shape();

    static String nest(int depth, long wide, double real, int[] array) {
        String mine = "d" + depth;
        Object nothing = null;
        float narrow = depth / 4f;
        if (depth == 0) {
            for (int turn = 0; turn < 3; turn++) {
                Thread.yield();
                System.gc();
            }
            return mine;
        }
        String joined = mine.substring(0, 1) + nest(depth - 1, wide * 3, real / 2, new int[] { depth }).hashCode();
        return joined + mine + nothing + wide + real + narrow + array[0];
    }

    static int throwAfterPark(int depth, StringBuilder log) {
        try {
            if (depth > 0) return throwAfterPark(depth - 1, log);
            LockSupport.parkNanos(1);
            throw new IllegalStateException("after the park");
        } finally {
            Thread.yield();
            log.append(depth);
        }
    }

    static void pause() {
        if (parks) LockSupport.park(); else if (shape == null) Thread.yield();
    }

    /** Optimized code does without the pair, and takes `corners` for never overridden. */
    static int hot(int n, Runnable pause) {
        Pair pair = new Pair(n, "x");
        int before = shape.corners();
        pause.run();
        return pair.left + pair.right.length() + before * 100 + shape.corners() * 1000;
    }

    static int overflow(int depth) {
        if (depth == 500) Thread.yield();
        return overflow(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<String> deep = () -> nest(30, 7, 1e9, new int[1]);
            for (Future<String> result : threads.invokeAll(java.util.List.of(deep, deep))) System.out.println(result.get());

            System.out.println(threads.submit(() -> {
                StringBuilder log = new StringBuilder();
                try {
                    return "" + throwAfterPark(5, log);
                } catch (IllegalStateException e) {
                    return log + " " + e.getMessage();
                }
            }).get());

            System.out.println(threads.submit(() -> {
                try {
                    return "" + overflow(0);
                } catch (StackOverflowError e) {
                    return "overflow";
                }
            }).get());
        }

        Runnable[] pauses = { Main::pause, () -> pause(), () -> { pause(); } };
        Thread parked = Thread.startVirtualThread(() -> {
            Hot.warm(n -> hot(n, pauses[n % 3]));
            parks = true;
            System.out.println(hot(5, pauses[0]));
        });
        States.await(parked, Thread.State.WAITING);
        shape = (Shape) Class.forName("Main$Square").getDeclaredConstructor().newInstance();
        System.gc();
        LockSupport.unpark(parked);
        parked.join();
    }
}
