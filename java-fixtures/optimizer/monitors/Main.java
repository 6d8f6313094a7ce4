import java.lang.management.*;

/** Inlined synchronized methods hold their monitors, show them, and release them for an exception. */
public class Main {
    static final Main FIRST = new Main();
    int count;

    synchronized int add(int[] amounts, Runnable within) {
        count += amounts[0];
        within.run();
        return count;
    }

    static synchronized int both(Main other, int[] amounts, Runnable within) { return FIRST.add(amounts, within) + other.count; }

    static int outer(Main other, int[] amounts, Runnable within) {
        synchronized (other) {
            return both(other, amounts, within);
        }
    }

    static void show() {
        long[] own = {Thread.currentThread().getId()};
        for (MonitorInfo monitor : ManagementFactory.getThreadMXBean().getThreadInfo(own, true, false)[0].getLockedMonitors())
            System.out.println(monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
    }

    public static void main(String[] args) throws Exception {
        Main second = new Main();
        int[] one = {1};
        Runnable[] actions = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}};
        Thread rival = new Thread(() -> Hot.warm(i -> outer(new Main(), one, actions[i % 5])));
        rival.start();
        Hot.warm(i -> outer(second, one, actions[i % 5]));
        rival.join();
        System.out.println(FIRST.count);
        outer(second, one, Main::show);
        System.out.println(Hot.thrownBy(() -> outer(second, new int[0], null)));
        System.out.println(Hot.thrownBy(() -> outer(second, one, () -> { throw new IllegalStateException(); })));
        System.out.println(Thread.holdsLock(FIRST) + " " + Thread.holdsLock(second) + " " + Thread.holdsLock(Main.class));
    }
}
