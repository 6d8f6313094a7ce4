// The JDK's internals take any executor as a scheduler, even one that runs a virtual thread on the spot.
import java.util.*;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static Thread start(Executor scheduler, Runnable task) throws ReflectiveOperationException {
        var constructor = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder").getDeclaredConstructor(Executor.class);
        constructor.setAccessible(true);
        return ((Thread.Builder) constructor.newInstance(scheduler)).start(task);
    }

    public static void main(String[] args) throws Exception {
        Queue<Runnable> ready = new ArrayDeque<>();
        Thread thread = start(ready::add, () -> {
            System.out.println("first part, virtual " + Thread.currentThread().isVirtual());
            LockSupport.park();
            System.out.println("second part");
        });
        ready.remove().run();
        System.out.println(Thread.currentThread().getName() + " sees " + thread.getState() + " " + ready.size());
        LockSupport.unpark(thread);
        ready.remove().run();
        System.out.println(thread.getState());

        // Where monitors pin, a virtual thread's are its carrier's.
        Object lock = new Object();
        if (Runtime.version().feature() < 24) {
            synchronized (lock) {
                start(Runnable::run, () -> { synchronized (lock) { System.out.println("entered its carrier's monitor"); } });
            }
        }
    }
}
