// Two thousand threads are alive at once, through a collection, and each keeps its own data.
import java.util.concurrent.CountDownLatch;

public class Main {
    static long total;

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[2000];
        CountDownLatch ready = new CountDownLatch(threads.length), go = new CountDownLatch(1);
        for (int i = 0; i < threads.length; i++) {
            int number = i;
            threads[i] = new Thread(() -> {
                int[] own = {number};
                ready.countDown();
                try { go.await(); } catch (InterruptedException e) { return; }
                synchronized (Main.class) { total += own[0]; }
            });
            threads[i].start();
        }
        ready.await();
        System.gc();
        go.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }
}
