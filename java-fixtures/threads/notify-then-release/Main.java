import java.util.*;

/** A notified thread runs once the notifier lets go, in whichever way it does that. */
public class Main {
    static final Object LOCK = new Object(), OTHER = new Object();
    static int round, turn, woken;

    interface Action { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        check("exit", 1, () -> { synchronized (LOCK) { round++; LOCK.notify(); } });
        check("nested exit", 3, () -> { synchronized (LOCK) { synchronized (LOCK) { round++; LOCK.notifyAll(); } synchronized (LOCK) { Thread.sleep(5); } } });
        check("other lock between", 2, () -> { synchronized (LOCK) { round++; LOCK.notify(); synchronized (OTHER) { OTHER.wait(5); } LOCK.notify(); } });
        check("collection between", 2, () -> { synchronized (LOCK) { round++; LOCK.notifyAll(); System.gc(); } });
        check("wait", 1, () -> { synchronized (LOCK) { round++; LOCK.notify(); while (woken == 0) LOCK.wait(5); } });
        check("exception", 1, () -> {
            try {
                synchronized (LOCK) { round++; LOCK.notify(); throw new IllegalStateException(); }
            } catch (IllegalStateException expected) {}
        });
        List<Thread> players = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            int own = i;
            players.add(start(() -> {
                for (int step = 0; step < 1000; step++)
                    synchronized (LOCK) {
                        while (turn % 3 != own) LOCK.wait();
                        turn++;
                        LOCK.notifyAll();
                    }
            }));
        }
        for (Thread player : players) player.join();
        System.out.println("turns " + turn);
    }

    static void check(String name, int count, Action notifier) throws Exception {
        int before = round;
        woken = 0;
        List<Thread> waiters = new ArrayList<>();
        for (int i = 0; i < count; i++) waiters.add(start(() -> { synchronized (LOCK) { while (round == before) LOCK.wait(); woken++; } }));
        for (Thread waiter : waiters) while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
        // By now they have stopped spinning.
        Thread.sleep(5);
        notifier.run();
        for (Thread waiter : waiters) waiter.join();
        System.out.println(name + " woke " + woken);
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                System.out.println(e);
            }
        });
        thread.start();
        return thread;
    }
}
