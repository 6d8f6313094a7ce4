// A virtual thread whose frames don't fit in the heap parks, waits and blocks on its carrier. One can also
// be mounted for the first time when nothing fits.
import java.util.concurrent.locks.LockSupport;

public class Main {
    static final Object LOCK = new Object();
    static Object[] ballast;
    static volatile int stage;

    static void fill() {
        for (int size = 1 << 16; size > 0; size /= 4) {
            try {
                while (true) {
                    Object[] next = new Object[size];
                    next[0] = ballast;
                    ballast = next;
                }
            } catch (OutOfMemoryError full) { }
        }
    }

    static void waitInEachWay(int depth, boolean fills) throws InterruptedException {
        if (depth > 0) {
            waitInEachWay(depth - 1, fills);
            return;
        }
        if (fills) fill(); else StackWalker.getInstance().forEach(pinned -> LockSupport.parkNanos(1));
        LockSupport.parkNanos(1000);
        synchronized (LOCK) { LOCK.wait(1); }
        stage++;
        while (stage % 2 == 1) { }
        synchronized (LOCK) { ballast = null; }
    }

    /** The second thread is queued behind the first, which keeps the carrier until the heap is full. */
    static void startWhenFull() throws InterruptedException {
        stage = 0;
        Thread.startVirtualThread(() -> { for (stage = 1; stage == 1; ) { } });
        while (stage == 0) Thread.yield();
        Thread second = Thread.startVirtualThread(() -> { stage = 3; ballast = null; });
        fill();
        stage = 2;
        while (stage == 2) { }
        ballast = null;
        second.join();
        System.out.println("started");
    }

    public static void main(String[] args) throws Exception {
        // The first round loads what the second needs.
        for (boolean fills : new boolean[] { false, true }) {
            Thread thread = Thread.startVirtualThread(() -> {
                try {
                    waitInEachWay(fills ? 2000 : 0, fills);
                    System.out.println("done");
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            while (stage % 2 == 0) Thread.yield();
            synchronized (LOCK) {
                stage++;
                States.await(thread, Thread.State.BLOCKED);
                ballast = null;
            }
            thread.join();
        }
        startWhenFull();
    }
}
