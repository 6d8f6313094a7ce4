// Virtual threads run, block, join and are interrupted, and stay out of the lists of platform threads.
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Main {
    public static void main(String[] args) throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            var results = IntStream.range(0, 300).mapToObj(n -> executor.submit(() -> { Thread.sleep(5); return n; })).toList();
            int sum = 0;
            for (Future<Integer> result : results) sum += result.get();
            System.out.println(sum);
        }
        // Threads that follow one another inherit nothing from the one before.
        ThreadLocal<Integer> local = new ThreadLocal<>();
        var inherited = new java.util.concurrent.atomic.AtomicInteger();
        for (int i = 0; i < 500; i++) {
            Thread.startVirtualThread(() -> {
                if (local.get() != null || Thread.interrupted()) inherited.incrementAndGet();
                local.set(1);
                Thread.currentThread().interrupt();
            }).join();
        }
        System.out.println(inherited);
        Thread waiter = Thread.ofVirtual().name("waiter").start(() -> {
            try { new CountDownLatch(1).await(); } catch (InterruptedException e) { System.out.println("interrupted"); }
        });
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println(waiter.isVirtual() + " " + waiter.isDaemon() + " " + Thread.getAllStackTraces().containsKey(waiter));
        System.out.println(waiter.getStackTrace().length > 0);
        waiter.interrupt();
        waiter.join();
        System.out.println(waiter.getState());
    }
}
