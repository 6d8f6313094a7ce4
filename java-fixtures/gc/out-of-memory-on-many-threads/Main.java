// Threads fill the heap together, again and again. Each catches its OutOfMemoryError, lets go, and goes on.
import java.util.concurrent.atomic.AtomicInteger;

public class Main {
    static final AtomicInteger RECOVERIES = new AtomicInteger();

    static void fill(int size) {
        for (Object[] chain = null; ; chain = new Object[] {chain, new byte[size]}) {}
    }

    public static void main(String[] args) throws InterruptedException {
        // Resolving the handler's class takes memory, so do it while there is some.
        System.out.println(OutOfMemoryError.class);
        Thread[] threads = new Thread[4];
        Object gate = new Object();
        synchronized (gate) {
            for (int i = 0; i < threads.length; i++) {
                int size = 100 << 4 * i;
                threads[i] = new Thread(() -> {
                    synchronized (gate) {}
                    for (int round = 0; round < 5; round++) {
                        try { fill(size); } catch (OutOfMemoryError e) { RECOVERIES.incrementAndGet(); }
                    }
                });
                threads[i].start();
            }
        }
        for (Thread thread : threads) thread.join();
        System.out.println(RECOVERIES + " " + new byte[8 << 20].length);
    }
}
