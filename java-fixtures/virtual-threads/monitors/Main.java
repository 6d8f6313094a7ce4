// A virtual thread gives up the one carrier while it holds a monitor, is blocked on one, or waits on one.
import static java.lang.Thread.State.*;

import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Main {
    interface Body { void run() throws Exception; }

    static final Object LOCK = new Object();
    static int turn;

    static Thread start(Thread.Builder builder, Body body) {
        return builder.start(() -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println(e.getClass().getName() + ", holds " + Thread.holdsLock(LOCK) + ", interrupted " + Thread.interrupted());
            }
        });
    }

    static Thread virtual(Body body) { return start(Thread.ofVirtual(), body); }

    static void nested(int depth, Body body) throws Exception {
        synchronized (LOCK) {
            if (depth == 0) body.run(); else nested(depth - 1, body);
            if (!Thread.holdsLock(LOCK)) System.out.println("lost at depth " + depth);
        }
    }

    static synchronized void ofClass() { System.out.println("entered a synchronized method"); }

    public static void main(String[] args) throws Exception {
        Thread holder = States.await(virtual(() -> nested(300, LockSupport::park)), WAITING);
        virtual(() -> System.out.println("the next one on the carrier holds " + Thread.holdsLock(LOCK))).join();
        virtual(LOCK::notify).join();
        Thread blocked = States.await(virtual(() -> nested(0, () -> System.out.println("entered"))), BLOCKED);
        System.out.println(blocked.getStackTrace()[0].getMethodName());
        blocked.interrupt();
        System.gc();
        System.out.println(blocked.getState());
        LockSupport.unpark(holder);
        holder.join();
        blocked.join();

        synchronized (Main.class) {
            blocked = States.await(virtual(Main::ofClass), BLOCKED);
        }
        blocked.join();

        Thread waiter = States.await(virtual(() -> nested(300, () -> { LOCK.wait(); System.out.println("notified"); })), WAITING);
        System.out.println(waiter.getStackTrace()[0].getMethodName());
        System.gc();
        synchronized (LOCK) {
            LOCK.notify();
            System.out.println(waiter.getState());
        }
        waiter.join();

        virtual(() -> nested(1, () -> { LOCK.wait(5); System.out.println("timed out"); })).join();
        waiter = States.await(virtual(() -> nested(1, () -> LOCK.wait(600_000))), TIMED_WAITING);
        synchronized (LOCK) {
            waiter.interrupt();
            States.await(waiter, BLOCKED);
        }
        waiter.join();
        virtual(() -> nested(0, () -> { Thread.currentThread().interrupt(); LOCK.wait(); })).join();

        // The notifier leaves its carrier before it lets go.
        waiter = States.await(virtual(() -> nested(0, () -> { LOCK.wait(); System.out.println("woken at last"); })), WAITING);
        virtual(() -> nested(0, () -> { LOCK.notify(); Thread.sleep(5); })).join();
        waiter.join();

        // Both kinds are in one wait set, oldest first.
        List<Thread> waiters = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int number = i;
            Body body = () -> nested(0, () -> { LOCK.wait(); System.out.println("waiter " + number); });
            waiters.add(States.await(start(i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform(), body), WAITING));
        }
        for (Thread next : waiters) {
            synchronized (LOCK) { LOCK.notify(); }
            next.join();
        }

        List<Thread> crowd = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            crowd.add(virtual(() -> nested(0, () -> {
                if (++turn == 3000) LOCK.notifyAll();
                while (turn < 3000) LOCK.wait();
                Thread.yield();
            })));
        }
        for (Thread member : crowd) member.join();
        System.out.println(turn);
    }
}
