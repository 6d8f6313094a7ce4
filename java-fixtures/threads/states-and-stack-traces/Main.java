// Each way to block shows the right state and stack to other threads, and interruption ends those that allow it.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Main {
    interface Blocking { void block() throws InterruptedException; }

    static void marker(Blocking body) {
        try { body.block(); } catch (InterruptedException e) { System.out.println("  interrupted: " + e.getMessage()); }
    }

    static boolean hasMarker(StackTraceElement[] trace) {
        return Arrays.stream(trace).anyMatch(frame -> frame.getMethodName().equals("marker"));
    }

    static Thread reach(Thread.State state, Blocking body) {
        Thread thread = new Thread(() -> marker(body));
        thread.start();
        while (thread.getState() != state) Thread.yield();
        System.out.println(state + " " + hasMarker(thread.getStackTrace()) + " " + hasMarker(Thread.getAllStackTraces().get(thread)));
        thread.interrupt();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        Object lock = new Object();
        reach(Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } }).join();
        reach(Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } }).join();
        reach(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE)).join();
        reach(Thread.State.WAITING, () -> { while (!Thread.interrupted()) LockSupport.park(); }).join();
        reach(Thread.State.TIMED_WAITING, () -> { while (!Thread.interrupted()) LockSupport.parkUntil(Long.MAX_VALUE); }).join();
        Thread blocked;
        synchronized (lock) { blocked = reach(Thread.State.BLOCKED, () -> { synchronized (lock) {} }); }
        blocked.join();
        System.out.println(blocked.getState() + " " + blocked.isAlive() + " " + blocked.getStackTrace().length);
        try { blocked.start(); } catch (IllegalThreadStateException e) { System.out.println("cannot start twice"); }

        Thread main = Thread.currentThread();
        new Thread(() -> marker(() -> { main.join(); System.out.println("main is " + main.getState()); })).start();
    }
}
