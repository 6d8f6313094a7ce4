// A virtual thread's frames end where its carrier's begin, and others can read them whether it is mounted or not.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static volatile boolean isSpinning, mayStop;

    static String names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(it -> it.getClassName().replaceAll(".*\\.", "") + "." + it.getMethodName()).toList().toString();
    }

    static void inner() {
        System.out.println("thrown: " + names(new Throwable().getStackTrace()));
        System.out.println("own: " + names(Thread.currentThread().getStackTrace()));
        System.out.println("walked: " + StackWalker.getInstance().walk(it -> it.map(StackWalker.StackFrame::getMethodName).toList()));
        System.out.println("caller: " + StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
    }

    static void outer() {
        Thread.yield();
        inner();
    }

    static void parkAt(int depth) {
        if (depth == 0) LockSupport.park(); else parkAt(depth - 1);
    }

    static void spin() {
        isSpinning = true;
        while (!mayStop) { }
    }

    public static void main(String[] args) throws Exception {
        Thread ended = Thread.startVirtualThread(Main::outer);
        ended.join();
        System.out.println("ended: " + names(ended.getStackTrace()));

        Thread parked = States.await(Thread.startVirtualThread(() -> parkAt(100)), Thread.State.WAITING);
        StackTraceElement[] trace = parked.getStackTrace();
        List<StackTraceElement> own = Arrays.stream(trace).filter(it -> it.getClassName().equals("Main")).toList();
        System.out.println("parked: " + names(Arrays.copyOf(trace, 1)) + " " + own.size() + " " + own.get(0));
        System.out.println(parked.toString().replaceAll("#\\d+", "#N"));
        LockSupport.unpark(parked);
        parked.join();

        Thread spinning = Thread.ofVirtual().name("spinner").start(Main::spin);
        while (!isSpinning) Thread.yield();
        System.out.println("mounted: " + names(spinning.getStackTrace()));
        System.out.println(spinning.toString().replaceAll("#\\d+", "#N").replaceAll("worker-\\d+", "worker"));
        String name = spinning.toString().replaceAll(".*@", "");
        Thread carrier = Thread.getAllStackTraces().keySet().stream().filter(it -> it.getName().equals(name)).findAny().get();
        System.out.println("carrier: " + names(Arrays.copyOf(carrier.getStackTrace(), 2)));
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(carrier.threadId(), 2);
        System.out.println(names(info.getStackTrace()) + " " + info.getThreadState() + " " + info.getLockInfo().getClassName() + " " + info.getLockOwnerName());
        System.out.println(ManagementFactory.getThreadMXBean().getThreadInfo(spinning.threadId()));
        mayStop = true;
        spinning.join();
    }
}
