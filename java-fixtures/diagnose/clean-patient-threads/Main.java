// A thread waits for each of these initializers for a second, and each of them does finish.
import java.util.concurrent.*;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(switch (args[0]) {
            case "timeout" -> TimingOut.VALUE;
            case "schedule" -> Scheduled.VALUE;
            case "process" -> Spawning.VALUE;
            default -> Chatting.VALUE;
        });
    }

    static int awaited(Runnable use, Callable<Integer> work) {
        new Thread(use, "waiter").start();
        try {
            return work.call();
        } catch (Exception e) {
            return -1;
        }
    }
}

class TimingOut {
    static final int VALUE = Main.awaited(TimingOut::use, () -> new CompletableFuture<Integer>().get(1, TimeUnit.SECONDS));

    static void use() { }
}

class Scheduled {
    static final int VALUE = Main.awaited(Scheduled::use, () -> {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        Future<Integer> later = pool.schedule("four"::length, 1, TimeUnit.SECONDS);
        pool.shutdown();
        return later.get();
    });

    static void use() { }
}

class Spawning {
    static final int VALUE = Main.awaited(Spawning::use, () -> new ProcessBuilder("sleep", "1").start().waitFor());

    static void use() { }
}

class Chatting {
    static final int VALUE = Main.awaited(Chatting::use, Echo::chat);

    static void use() { }
}

class Echo {
    static int chat() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        for (long start = System.nanoTime(); System.nanoTime() - start < 1_000_000_000L; ) pool.submit(() -> { }).get();
        pool.shutdown();
        return 1;
    }
}
