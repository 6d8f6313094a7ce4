/** Threads end while they hold locks through JNI. Later threads, which get their ids, must find those locks free. */
public class Main {
    static native int enter(Object lock);

    static void runToEnd(Runnable work) throws InterruptedException {
        Thread thread = new Thread(work);
        thread.start();
        thread.join();
    }

    static void take(String name, Object lock) {
        boolean before = Thread.holdsLock(lock);
        synchronized (lock) {
            System.out.println(name + ": held before " + before + ", inside " + Thread.holdsLock(lock));
        }
    }

    static void abandon(String name, Object lock, int entries) throws InterruptedException {
        runToEnd(() -> {
            for (int i = 0; i < entries; i++) {
                enter(lock);
            }
            System.out.println(name + ": abandoned " + Thread.holdsLock(lock));
        });
        for (int i = 0; i < 3; i++) {
            runToEnd(() -> take(name, lock));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.load(args[0]);
        abandon("once", new Object(), 1);
        abandon("nested", new Object(), 1000);

        // The main thread ends too, though its OS thread goes on to wait for the others.
        Object last = new Object();
        enter(last);
        new Thread(() -> take("after main", last)).start();
    }
}
