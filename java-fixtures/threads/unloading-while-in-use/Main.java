import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.Constructor;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// Races class unloading against shared throwables, call sites and finalized objects that alone keep a class loaded.
public class Main {
    public static final Queue<Runnable> REVIVED = new ConcurrentLinkedQueue<>();
    static volatile Throwable shared = new Throwable();

    public static void main(String[] args) throws Exception {
        throwables();
        callSites();
        finalizers();
    }

    /** However slow the VM is, the other threads get most of the time. */
    static void collect(int round) throws InterruptedException {
        long start = System.nanoTime();
        System.gc();
        TimeUnit.NANOSECONDS.sleep(2 * (System.nanoTime() - start));
    }

    static void throwables() throws Exception {
        Set<String> tops = Set.of("FreshThrower", "Main");
        race("throwables", 2000, Main::collect, round -> {
            try {
                new Loader().make("FreshThrower").run();
            } catch (NullPointerException e) {
                shared = e;
            }
        }, round -> {
            for (int i = 0; i < 20; i++) shared.fillInStackTrace();
            Thread.yield();
        }, round -> {
            for (int i = 0; i < 20; i++) {
                String message = shared.getMessage();
                check(message == null || message.contains("this.counts"), message);
                check(tops.contains(shared.getStackTrace()[0].getClassName()), "the top frame");
            }
            Thread.yield();
        });
    }

    static void callSites() throws Exception {
        byte[] file = classFile("FreshThrower");
        CallSite site = new MutableCallSite(MethodHandles.constant(int.class, 7));
        MethodHandle invoker = site.dynamicInvoker();
        Step call = round -> {
            for (int i = 0; i < 200; i++) check((int) invoker.invokeExact() == 7, "the result");
            Thread.yield();
        };
        race("call sites", 1200, Main::collect, call, call, round -> {
            MethodHandles.Lookup hidden = MethodHandles.lookup().defineHiddenClass(file, false);
            site.setTarget(hidden.findStatic(hidden.lookupClass(), "seven", site.type()));
        });
    }

    static void finalizers() throws Exception {
        // It makes twice as many as are awaited, in case a stale slot keeps a few alive.
        race("finalizers", 500, Main::collect, round -> {
            new Loader().make("FreshFinalized");
            new Loader().make("FreshFinalized");
        }, round -> {
            Runnable revived;
            while ((revived = REVIVED.poll()) == null) Thread.sleep(1);
            revived.run();
        });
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

class FreshThrower implements Runnable {
    int[] counts;

    static int seven() {
        return 7;
    }

    @Override
    public void run() {
        counts[0]++;
    }
}

class FreshFinalized implements Runnable {
    static final int[] STATIC = {9};
    final String name = ("name " + System.nanoTime()).intern();
    final int hash = hashCode();
    final Throwable origin = new Throwable();

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        Main.REVIVED.add(this);
    }

    @Override
    public void run() {
        if (new String(name).intern() != name) throw new AssertionError("the interned string");
        if (hash != hashCode() || STATIC[0] != 9) throw new AssertionError("the hash or the static");
        if (!origin.getStackTrace()[0].getClassName().equals("FreshFinalized")) throw new AssertionError("the trace");
    }
}
