import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * The stack overflows at every depth inside a read lock's lock(). That first counts the reader, and then makes several
 * calls to note who it is. A reader that is counted but unknown could never unlock, and writers would wait for ever.
 */
public class Main {
    static final ReentrantReadWriteLock[] LOCKS = new ReentrantReadWriteLock[400];
    static int used;

    /** Recurses until the stack is full, then tries a fresh lock in each frame on the way back. */
    static void descend() {
        try {
            descend();
        } catch (StackOverflowError full) {
            // The way back starts here.
        }
        if (used < LOCKS.length) LOCKS[used++].readLock().lock();
    }

    public static void main(String[] args) throws Exception {
        ReentrantReadWriteLock warmUp = new ReentrantReadWriteLock();
        for (int i = 0; i < LOCKS.length; i++) LOCKS[i] = new ReentrantReadWriteLock();
        Thread firstReader = new Thread(() -> {
            warmUp.readLock().lock();
            for (ReentrantReadWriteLock lock : LOCKS) lock.readLock().lock();
        });
        firstReader.start();
        firstReader.join();
        warmUp.readLock().lock();

        descend();
        int untaken = 0, halfTaken = 0;
        for (ReentrantReadWriteLock lock : LOCKS) {
            if (lock.getReadLockCount() == 1) untaken++;
            else if (lock.getReadHoldCount() == 0) halfTaken++;
        }
        System.out.println("some attempts overflowed: " + (untaken > 0));
        System.out.println("half taken: " + halfTaken);
    }
}
