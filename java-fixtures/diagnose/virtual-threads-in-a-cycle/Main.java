// Two virtual threads take a monitor and a lock in opposite orders, while the main thread sleeps on.
import java.util.concurrent.locks.ReentrantLock;

public class Main {
    static final ReentrantLock LEDGER = new ReentrantLock();
    static final Object ACCOUNT = new Object();

    static void pay() {
        synchronized (ACCOUNT) {
            LEDGER.lock();
        }
    }

    static void audit() {
        LEDGER.lock();
        Thread.ofVirtual().name("payer").start(Main::pay);
        while (!LEDGER.hasQueuedThreads()) Thread.yield();
        synchronized (ACCOUNT) { }
    }

    public static void main(String[] args) throws Exception {
        Thread.ofVirtual().name("auditor").start(Main::audit);
        Thread.sleep(600_000);
    }
}
