// A lock and a hash share a header word. Each must survive the other, deep re-entry, waiting and collection.
public class Main {
    static void nest(Object lock, int depth, Runnable innermost) {
        synchronized (lock) {
            if (depth == 1) innermost.run(); else nest(lock, depth - 1, innermost);
            if (!Thread.holdsLock(lock)) throw new AssertionError("lost at depth " + depth);
        }
    }

    static void waitAndCollect(Object lock) {
        try { lock.wait(1); } catch (InterruptedException e) { throw new AssertionError(e); }
        System.gc();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int depth : new int[] {1, 2, 1023, 1024, 1025, 1500}) {
            Object plain = new Object(), hashedBefore = new Object(), hashedInside = new Object();
            int[] hashes = {hashedBefore.hashCode(), 0};
            nest(plain, depth, System::gc);
            nest(hashedBefore, depth, () -> waitAndCollect(hashedBefore));
            nest(hashedInside, depth, () -> hashes[1] = hashedInside.hashCode());
            System.gc();
            boolean held = Thread.holdsLock(plain) || Thread.holdsLock(hashedBefore) || Thread.holdsLock(hashedInside);
            System.out.println(depth + " " + held + " " + (hashes[0] == hashedBefore.hashCode() && hashes[1] == hashedInside.hashCode()));
        }

        Object lock = new Object();
        int[] seen = new int[1];
        synchronized (lock) {
            Thread other = new Thread(() -> seen[0] = lock.hashCode());
            other.start();
            other.join();
        }
        System.out.println("hashed by another thread while locked: " + (seen[0] == lock.hashCode()));
        try { lock.notify(); } catch (IllegalMonitorStateException e) { System.out.println(e.getMessage()); }
    }
}
