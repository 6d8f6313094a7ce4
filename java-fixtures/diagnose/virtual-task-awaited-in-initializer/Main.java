// An initializer waits for a task that needs nothing from it, but the other requests have pinned the carriers.
import java.util.concurrent.*;

public class Main {
    static final CountDownLatch FETCHED = new CountDownLatch(1);
    static volatile boolean hasSecondBegun;

    public static void main(String[] args) {
        try (ExecutorService requests = Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("request-", 1).factory())) {
            requests.submit(() -> Settings.use());
            while (!Progress.isInitializing) Thread.yield();
            States.awaitRestingCarriers();
            requests.submit(() -> { hasSecondBegun = true; Settings.use(); });
            while (!hasSecondBegun) Thread.yield();
            Thread.startVirtualThread(FETCHED::countDown);
        }
    }
}

class Progress {
    static volatile boolean isInitializing;
}

class Settings {
    static {
        Progress.isInitializing = true;
        try { Main.FETCHED.await(); } catch (InterruptedException e) { }
    }

    static void use() { }
}
