import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Races what the VM does itself for an old JDK: opening its jars, passing on references, and the interrupt flag. */
public class Main {
    static final int THREADS = 4;

    static <T> Set<T> inParallel(Callable<T> task) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Set<T> results = new HashSet<>();
        Callable<T> together = () -> { start.await(); return task.call(); };
        for (Future<T> result : pool.invokeAll(Collections.nCopies(THREADS, together))) results.add(result.get());
        pool.shutdown();
        return results;
    }

    /** Each is in a jar that the boot has not needed. */
    static String firstUses() throws Exception {
        return Charset.forName("IBM037").encode("A").get() + " " + javax.crypto.Cipher.getInstance("AES").getBlockSize()
            + " " + Class.forName("sun.security.ssl.SSLContextImpl").getSimpleName();
    }

    /** A thread that runs short of direct memory takes pending references too, beside the Reference Handler. */
    static boolean eachReferenceArrivesOnce() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Set<Reference<?>> waiting = new HashSet<>();
        for (int i = 0; i < 20_000; i++) {
            waiting.add(i % 2 == 0 ? new WeakReference<>(new byte[500], queue) : new PhantomReference<>(new byte[500], queue));
            if (i % 100 == 0) ByteBuffer.allocateDirect(256 << 10);
        }
        while (!waiting.isEmpty()) {
            Reference<?> arrived = queue.remove(100);
            if (arrived == null) System.gc();
            else if (!waiting.remove(arrived)) return false;
        }
        return queue.poll() == null;
    }

    /** The next interrupt is sent as soon as the last was seen, so a lost one hangs and a doubled one miscounts. */
    static int interrupts() throws Exception {
        AtomicInteger seen = new AtomicInteger();
        Thread target = new Thread(() -> {
            while (seen.get() < 5_000) {
                try {
                    if (seen.get() % 2 == 0) Thread.sleep(Long.MAX_VALUE);
                    while (!Thread.interrupted()) Thread.yield();
                } catch (InterruptedException e) {
                    // It counts as well.
                }
                seen.incrementAndGet();
            }
        });
        target.start();
        int sent = 0;
        for (; seen.get() < 5_000; sent++) {
            target.interrupt();
            while (seen.get() == sent) Thread.yield();
        }
        target.join();
        return sent;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(inParallel(Main::firstUses));
        System.out.println(inParallel(Main::eachReferenceArrivesOnce));
        System.out.println(inParallel(Main::interrupts));
    }
}
