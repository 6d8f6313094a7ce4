// An initializer needs a lock. Its holder would let go, but both carriers are pinned by threads that need the class.
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class Main {
    static final ReentrantLock LOG = new ReentrantLock();
    static volatile boolean hasBegun;

    static class Settings {
        static {
            LOG.lock();
        }

        static void use() { }
    }

    static void log() {
        LOG.lock();
        LockSupport.park();
        LOG.unlock();
    }

    public static void main(String[] args) throws Exception {
        Thread logger = States.await(Thread.ofVirtual().name("logger").start(Main::log), Thread.State.WAITING);
        Thread.ofVirtual().name("first").start(() -> Settings.use());
        while (!LOG.hasQueuedThreads()) Thread.yield();
        States.awaitRestingCarriers();
        Thread.ofVirtual().name("second").start(() -> { hasBegun = true; Settings.use(); });
        while (!hasBegun) Thread.yield();
        LockSupport.unpark(logger);
        logger.join();
    }
}
