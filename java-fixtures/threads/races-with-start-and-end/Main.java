import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Other threads act on a thread just as it starts or ends. */
public class Main {
    static final int ROUNDS = 100;

    interface Work {
        void run() throws Exception;
    }

    static Thread thread(Work work) {
        return new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                System.out.println(e);
            }
        });
    }

    /** Thread.start takes a lock, so the race goes straight to the native method. */
    static void startTwice() throws Exception {
        Method start0 = Thread.class.getDeclaredMethod("start0");
        start0.setAccessible(true);
        AtomicInteger runs = new AtomicInteger(), refusals = new AtomicInteger();
        for (int round = 0; round < ROUNDS; round++) {
            CountDownLatch tried = new CountDownLatch(2);
            CyclicBarrier ready = new CyclicBarrier(2);
            Thread target = thread(() -> {
                runs.incrementAndGet();
                tried.await();
            });
            Work start = () -> {
                ready.await();
                try {
                    start0.invoke(target);
                } catch (InvocationTargetException e) {
                    if (e.getCause() instanceof IllegalThreadStateException) {
                        refusals.incrementAndGet();
                    }
                }
                tried.countDown();
            };
            Thread rival = thread(start);
            rival.start();
            start.run();
            rival.join();
            target.join();
        }
        System.out.println("ran " + runs + ", refused " + refusals);
    }

    static void disturb() throws Exception {
        int clean = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Thread target = thread(Thread::yield);
            target.start();
            while (target.isAlive()) {
                target.interrupt();
                LockSupport.unpark(target);
                target.getStackTrace();
                Thread.yield();
            }
            if (target.getState() == Thread.State.TERMINATED && target.getStackTrace().length == 0) {
                clean++;
            }
        }
        System.out.println("ended cleanly " + clean);
    }

    public static void main(String[] args) throws Exception {
        startTwice();
        disturb();
    }
}
