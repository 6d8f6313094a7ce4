// Threads inflate monitors by the ten thousand and drop them, so that the VM keeps giving back and reusing their
// memory, while the few that stay in use keep their owners and hashes.
public class Main {
    static final Object SHARED = new Object();
    static int entries;

    static void burst() {
        Object[] objects = new Object[20_000];
        int[] hashes = new int[objects.length];
        for (int i = 0; i < objects.length; i++) {
            synchronized (objects[i] = new Object()) { hashes[i] = objects[i].hashCode(); }
            if (i % 100 == 0) synchronized (SHARED) { entries++; }
        }
        Object kept = objects[objects.length / 2];
        synchronized (kept) {
            System.gc();
            for (int i = 0; i < objects.length; i++) {
                if (objects[i].hashCode() != hashes[i]) System.out.println("a hash changed");
                if (Thread.holdsLock(objects[i]) != (objects[i] == kept)) System.out.println("an owner changed");
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> { for (int round = 0; round < 8; round++) burst(); });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(entries);
    }
}
