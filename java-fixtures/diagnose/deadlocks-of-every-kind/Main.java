// The argument picks one way to hang.
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

public class Main {
    static final ReentrantLock LOCK = new ReentrantLock();
    static final CountDownLatch BOTH = new CountDownLatch(2);

    public static void main(String[] args) {
        switch (args[0]) {
            case "monitor" -> race(() -> new Guarded(), () -> { synchronized (Main.class) { meet(); new Guarded(); } });
            case "lock" -> race(() -> new Locking(), () -> { LOCK.lock(); meet(); new Locking(); });
            case "subclass" -> race(() -> new Base(), () -> { meet(); new Derived(); });
            case "no-class" -> race(() -> nest("left", "right"), () -> nest("right", "left"));
            case "executor" -> new Submitting();
            case "stream" -> new Streaming();
        }
    }

    static void race(Runnable first, Runnable second) {
        new Thread(second, "rival").start();
        first.run();
    }

    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            meet();
            synchronized (inner) { }
        }
    }

    static void meet() {
        BOTH.countDown();
        while (BOTH.getCount() > 0) Thread.yield();
    }
}

class Guarded {
    static {
        Main.meet();
        synchronized (Main.class) { }
    }
}

class Locking {
    static {
        Main.meet();
        Main.LOCK.lock();
    }
}

class Base {
    static {
        Main.meet();
        java.util.concurrent.locks.LockSupport.parkNanos(500_000_000);
        new Derived();
    }
}

class Derived extends Base { }

class Submitting {
    static {
        ExecutorService pool = Executors.newCachedThreadPool();
        try {
            Executors.newCachedThreadPool().submit(Thread::yield).get();
            pool.submit(Submitting::work).get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    static void work() { }
}

class Streaming {
    static final int SUM = IntStream.range(0, 2).parallel().peek(Streaming.Pace::keep).map(n -> n * n).sum();

    static class Pace {
        static void keep(int n) { Main.meet(); }
    }
}
