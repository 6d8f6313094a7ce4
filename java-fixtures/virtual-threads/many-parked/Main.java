// More virtual threads than a process can have OS threads are parked at once, in a small heap.
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;

public class Main {
    public static void main(String[] args) {
        int count = 30_000;
        CountDownLatch allStarted = new CountDownLatch(count);
        LongAdder sum = new LongAdder();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                String number = Integer.toString(i);
                threads.submit(() -> {
                    allStarted.countDown();
                    allStarted.await();
                    sum.add(Integer.parseInt(number));
                    return null;
                });
            }
        }
        System.out.println(sum);
    }
}
