// Shows what idle threads and dropped class loaders cost (`make scaling`). Each run prints one table row.
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class Idle {
    public static class Plugin { }

    static Object garbage;

    static void below(int frames, Runnable action) {
        Object local = new Object();
        if (frames == 0) action.run(); else below(frames - 1, action);
        garbage = local;
    }

    static Thread[] park(Thread.Builder builder, int count, int frames, Runnable wait) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) threads[i] = builder.start(() -> below(frames, wait));
        for (Thread thread : threads) while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return threads;
    }

    /** Parks them all, and lets them end. */
    static String crowd(int count) throws InterruptedException {
        CountDownLatch release = new CountDownLatch(1);
        Thread[] threads = park(Thread.ofVirtual(), count, 0, () -> {
            try { release.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
        });
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        release.countDown();
        for (Thread thread : threads) thread.join();
        return (used >> 20) + " MiB live";
    }

    /** The mean young pause, once everything that lasts is old. */
    static String pause() {
        System.gc();
        var young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
        long count = young.getCollectionCount(), milliseconds = young.getCollectionTime();
        while (young.getCollectionCount() < count + 5000) {
            for (int i = 0; i < 1000; i++) garbage = new byte[4000];
        }
        return String.format("%.1f us a young pause", (young.getCollectionTime() - milliseconds) / 5.0);
    }

    static String loaders(int count) throws Exception {
        Object[][] live = new Object[1 << 14][];
        for (int i = 0; i < live.length; i++) {
            live[i] = new Object[1 << 10];
            for (int j = 0; j < live[i].length; j++) live[i][j] = new byte[44];
        }
        garbage = live;
        byte[] file = Idle.class.getResourceAsStream("Idle$Plugin.class").readAllBytes();
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            new ClassLoader(null) {
                Class<?> define() { return defineClass(null, file, 0, file.length); }
            }.define().getConstructor().newInstance();
        }
        return (System.nanoTime() - start) / 1_000_000 + " ms beside 1 GiB";
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        long start = System.nanoTime();
        String[] result = new String[1];
        switch (args[0]) {
            case "crowd" -> result[0] = crowd(count);
            case "loaders" -> result[0] = loaders(count);
            case "frames" -> below(count, () -> result[0] = pause());
            default -> {
                Thread.Builder builder = args[0].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
                Thread[] threads = park(builder, count, 40, () -> { while (true) LockSupport.park(); });
                result[0] = pause();
                garbage = threads;
            }
        }
        String peak = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1");
        System.out.printf("%-8s %,9d: %s, %,d ms in all, peak resident %d MiB%n",
                args[0], count, result[0], (System.nanoTime() - start) / 1_000_000, Long.parseLong(peak) / 1024);
    }
}
