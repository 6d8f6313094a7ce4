import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** A class that overrides an inlined method comes while frames are in the code that inlined it. */
public class Main {
    static class Returning { int get() { return 1; } }
    static class Looping { int get() { return 1; } }
    static class Blocked { int get() { return 1; } }
    static class Deep { int get() { return 1; } }
    interface Shape { int sides(); }

    static Returning returning = new Returning();
    static volatile Looping looping = new Looping();
    static Blocked blocked = new Blocked();
    static Deep deep = new Deep();

    /** The callee, which is too odd to inline, brings the class and gives an object back. */
    static String afterReturn(Supplier<String> callee) {
        String result = callee.get();
        return result + returning.get();
    }

    static int afterLock(Object lock) {
        synchronized (lock) {
            return blocked.get();
        }
    }

    static int recurse(int depth, Runnable bottom) {
        if (depth == 0) {
            bottom.run();
            return 0;
        }
        return recurse(depth - 1, bottom) + deep.get();
    }

    static int sides(Shape shape) { return shape.sides(); }

    public static void main(String[] args) throws Exception {
        Supplier<String> plain = "same "::toString, other = "other "::trim, third = "third"::intern;
        Hot.warm(i -> afterReturn(i % 4 == 0 ? plain : i % 4 == 1 ? other : i % 4 == 2 ? third : String::new));
        System.out.println(afterReturn(() -> {
            returning = new Returning() { int get() { return 2; } };
            System.gc();
            return new String("changed ");
        }));

        CountDownLatch isHot = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            for (long turns = 0; looping.get() == 1; turns++) if (turns % (5 * Hot.TURNS) == 5 * Hot.TURNS - 1) isHot.countDown();
            System.out.println("the loop saw it");
        });
        spinner.start();
        isHot.await();
        looping = new Looping() { int get() { return 2; } };
        spinner.join();

        Object lock = new Object();
        Hot.warm(i -> afterLock(lock));
        Thread waiter = new Thread(() -> System.out.println("after the lock " + afterLock(lock)));
        synchronized (lock) {
            waiter.start();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            blocked = new Blocked() { int get() { return 2; } };
        }
        waiter.join();

        Hot.warm(i -> recurse(3, () -> {}));
        System.out.println("every frame " + recurse(101, () -> deep = new Deep() { int get() { return 2; } }));

        Shape[] shapes = {() -> 3, () -> 4, () -> 5, () -> 6};
        for (int kinds = 1; kinds <= shapes.length; kinds++) {
            int sum = 0;
            for (int i = 0; i < Hot.TURNS; i++) sum += sides(shapes[i % kinds]);
            System.out.println(kinds + " kinds " + sum);
        }
    }
}
