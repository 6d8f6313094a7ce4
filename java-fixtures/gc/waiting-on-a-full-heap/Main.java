// Waiting for a thread makes no object, so it works on a full heap, though the library first names some classes there.
public class Main {
    static Object[] hoard;
    static volatile boolean isFull;

    static final class Waiter extends Thread {
        final Thread awaited;
        volatile boolean isReady;
        boolean succeeded;

        Waiter(Thread awaited) { this.awaited = awaited; }

        @Override public void run() {
            try {
                // Asking the application's loader for a class takes memory, so do it while there is some.
                Object[] named = {Thread.class, InterruptedException.class, OutOfMemoryError.class};
                isReady = !isFull;
                while (!isFull) {}
                Thread.yield();
                if (awaited != null) awaited.join();
                succeeded = true;
            } catch (InterruptedException | OutOfMemoryError e) {}
        }
    }

    static void fillHeap() {
        for (int size = 1 << 16; size > 0; size /= 4) {
            try {
                while (true) {
                    Object[] link = new Object[size];
                    link[0] = hoard;
                    hoard = link;
                }
            } catch (OutOfMemoryError e) {}
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Object[] named = {Thread.class, OutOfMemoryError.class};
        Waiter[] waiters = new Waiter[3];
        for (int i = 0; i < waiters.length; i++) {
            waiters[i] = new Waiter(i == 0 ? null : waiters[i - 1]);
            waiters[i].start();
            while (!waiters[i].isReady) {}
        }
        fillHeap();
        isFull = true;
        for (Waiter waiter : waiters) waiter.join();
        hoard = null;
        for (Waiter waiter : waiters) System.out.println(waiter.succeeded);
    }
}
