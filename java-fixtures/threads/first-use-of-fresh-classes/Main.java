import java.io.*;
import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.reflect.Constructor;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

// Races threads to define, link and initialize the same new classes, while another takes their stacks and collects.
public class Main {
    static final int THREADS = 3;
    static final int ROUNDS = 700;

    interface Use {
        Object of(Loader loader) throws Throwable;
    }

    public static void main(String[] args) throws Exception {
        together("linking", loader -> {
            loader.make("FreshSites").run();
            return Class.forName("[[LFreshSites;", false, loader);
        }, outcomes -> outcomes.get(0) instanceof Class && new HashSet<>(outcomes).size() == 1);

        together("failing initializer", loader -> {
            try {
                return loader.make("FreshFailure");
            } catch (ExceptionInInitializerError | NoClassDefFoundError e) {
                return e.getClass();
            }
        }, outcomes -> Collections.frequency(outcomes, ExceptionInInitializerError.class) == 1
                && Collections.frequency(outcomes, NoClassDefFoundError.class) == THREADS - 1);
    }

    /** In each round, all threads use one new loader at once. */
    static void together(String name, Use use, Predicate<List<Object>> isPossible) throws Exception {
        AtomicReference<Loader> loader = new AtomicReference<>(new Loader());
        List<Object> outcomes = Collections.synchronizedList(new ArrayList<>());
        CyclicBarrier barrier = new CyclicBarrier(THREADS, () -> {
            check(isPossible.test(outcomes), outcomes.toString());
            outcomes.clear();
            loader.set(new Loader());
        });
        Step step = round -> {
            try {
                outcomes.add(use.of(loader.get()));
            } catch (Throwable e) {
                outcomes.add(e);
            }
            barrier.await();
        };
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        race(name, ROUNDS, round -> {
            long start = System.nanoTime();
            threads.dumpAllThreads(true, false);
            check(threads.findMonitorDeadlockedThreads() == null, "a deadlock");
            if (round % 8 == 0) System.gc();
            // However slow the VM is, the others get most of the time.
            TimeUnit.NANOSECONDS.sleep(2 * (System.nanoTime() - start));
        }, Collections.nCopies(THREADS, step).toArray(new Step[0]));
    }

    interface Step {
        void run(int round) throws Throwable;
    }

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    /** Runs each step on a thread of its own, and repeats `disturb` until they are done. */
    static void race(String name, int rounds, Step disturb, Step... steps) throws InterruptedException {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        CountDownLatch running = new CountDownLatch(steps.length);
        for (Step step : steps) {
            new Thread(() -> {
                try {
                    for (int round = 0; round < rounds; round++) step.run(round);
                } catch (Throwable e) {
                    failure.compareAndSet(null, e);
                }
                running.countDown();
            }).start();
        }
        try {
            for (int round = 0; running.getCount() > 0; round = round + 1 & Integer.MAX_VALUE) disturb.run(round);
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
        running.await();
        if (failure.get() != null) failure.get().printStackTrace();
        System.out.println(name + ": " + (failure.get() == null ? "ok" : failure.get()));
    }

    static byte[] classFile(String name) {
        try (InputStream in = Main.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

/** Defines its own copy of each class whose name starts with "Fresh", and takes no lock to do so. */
class Loader extends ClassLoader {
    static final Map<String, byte[]> FILES = new ConcurrentHashMap<>();

    static {
        registerAsParallelCapable();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("Fresh")) return super.loadClass(name, resolve);
        byte[] file = FILES.computeIfAbsent(name, Main::classFile);
        try {
            return defineClass(name, file, 0, file.length);
        } catch (LinkageError e) {
            Class<?> winner = findLoadedClass(name);
            if (winner == null) throw e;
            return winner;
        }
    }

    Runnable make(String name) throws ReflectiveOperationException {
        Constructor<?> constructor = Class.forName(name, true, this).getDeclaredConstructor();
        constructor.setAccessible(true);
        return (Runnable) constructor.newInstance();
    }
}

record FreshPair(int number, String text) {}

class FreshSites implements Runnable {
    static final VarHandle COUNT;
    int count;

    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(FreshSites.class, "count", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void run() {
        COUNT.getAndAdd(this, 7);
        Supplier<String> text = () -> "count " + count;
        String shown = new FreshPair(count, text.get()).toString();
        if (!shown.equals("FreshPair[number=7, text=count 7]")) throw new AssertionError(shown);
    }
}

class FreshFailingBase {
    static {
        Thread.yield();
        if (true) throw new IllegalStateException();
    }
}

class FreshFailure extends FreshFailingBase implements Runnable {
    @Override
    public void run() {}
}
