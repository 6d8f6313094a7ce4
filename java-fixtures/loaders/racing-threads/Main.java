// Threads that race to load through one loader all get one class, and only one of them may define it.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class Main {
    static final int THREADS = 4, ROUNDS = 100;
    static byte[] bytes;

    public static class Payload {}

    /** Takes no lock at all, so that the threads meet inside the VM. */
    static class Unlocked extends ClassLoader {
        static { registerAsParallelCapable(); }

        final AtomicInteger defined = new AtomicInteger();

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals("Main$Payload")) return getParent().loadClass(name);
            try {
                Class<?> ours = defineClass(name, bytes, 0, bytes.length);
                defined.incrementAndGet();
                return ours;
            } catch (LinkageError duplicate) {
                return findLoadedClass(name);
            }
        }
    }

    /** Not parallel capable, so the VM must lock it. */
    static class Serial extends ClassLoader {
        volatile boolean alwaysLocked = true;

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            alwaysLocked &= Thread.holdsLock(this);
            return name.equals("Main$Payload") ? defineClass(name, bytes, 0, bytes.length) : getParent().loadClass(name);
        }
    }

    static boolean allAgree(ExecutorService pool, ClassLoader loader) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<Class<?>> load = () -> {
            start.await();
            return Class.forName("Main$Payload", true, loader);
        };
        Set<Class<?>> answers = new HashSet<>();
        for (Future<Class<?>> answer : pool.invokeAll(Collections.nCopies(THREADS, load))) answers.add(answer.get());
        return answers.size() == 1 && answers.iterator().next().getClassLoader() == loader;
    }

    public static void main(String[] args) throws Exception {
        bytes = Main.class.getResourceAsStream("Main$Payload.class").readAllBytes();
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        int parallel = 0, serial = 0;
        try {
            for (int round = 0; round < ROUNDS; round++) {
                Unlocked unlocked = new Unlocked();
                if (allAgree(pool, unlocked) && unlocked.defined.get() == 1) parallel++;
                Serial locked = new Serial();
                if (allAgree(pool, locked) && locked.alwaysLocked) serial++;
            }
        } finally {
            pool.shutdown();
        }
        System.out.println("parallel capable: " + parallel + " of " + ROUNDS);
        System.out.println("locked by the VM: " + serial + " of " + ROUNDS);
    }
}
