// ThreadMXBean times how long a thread is blocked and waits, from when it is asked to.
import java.lang.management.*;
import java.util.concurrent.Semaphore;

public class Main {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static ThreadInfo info(Thread thread) {
        return THREADS.getThreadInfo(thread.getId());
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Semaphore finish = new Semaphore(0);
        Thread worker = new Thread(() -> {
            synchronized (lock) {}
            finish.acquireUninterruptibly();
        });
        System.out.println(THREADS.isThreadContentionMonitoringEnabled() + " " + info(Thread.currentThread()).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        synchronized (lock) {
            worker.start();
            while (info(worker).getBlockedTime() < 50) Thread.sleep(1);
            System.out.println(info(worker).getThreadState() + " " + info(worker).getWaitedTime());
        }
        while (info(worker).getWaitedTime() < 50) Thread.sleep(1);
        long blocked = info(worker).getBlockedTime();
        Thread.sleep(20);
        System.out.println(info(worker).getThreadState() + " " + (blocked >= 50) + " " + (info(worker).getBlockedTime() == blocked));
        finish.release();
        worker.join();

        System.out.println(info(Thread.currentThread()).getWaitedTime() >= 20);
        THREADS.setThreadContentionMonitoringEnabled(false);
        System.out.println(info(Thread.currentThread()).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        System.out.println(info(Thread.currentThread()).getWaitedTime());
    }
}
