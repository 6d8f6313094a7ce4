// What frameworks read from java.lang.management, directly and through the platform MBean server.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;

public class Main {
    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void deadlock(ThreadMXBean threads) throws InterruptedException {
        Object monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier barrier = new CyclicBarrier(2);
        Runnable meet = () -> { try { barrier.await(); } catch (Exception e) { throw new AssertionError(e); } };
        daemon("first", () -> { synchronized (monitor) { meet.run(); lock.lock(); } });
        daemon("second", () -> { lock.lock(); meet.run(); synchronized (monitor) {} });
        long[] ids;
        while ((ids = threads.findDeadlockedThreads()) == null) Thread.sleep(5);
        Arrays.sort(ids);
        for (ThreadInfo info : threads.getThreadInfo(ids, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + ", holds " + info.getLockedSynchronizers().length + " and "
                    + Arrays.stream(info.getLockedMonitors()).map(MonitorInfo::getClassName).toList());
        }
        System.out.println(threads.findMonitorDeadlockedThreads());
    }

    static void allocation(com.sun.management.ThreadMXBean threads) {
        long before = threads.getCurrentThreadAllocatedBytes();
        Object[] kept = new Object[100];
        for (int i = 0; i < 100_000; i++) kept[i % 100] = new byte[i % 1000 == 0 ? 100_000 : 84];
        long id = Thread.currentThread().getId();
        long[] counts = threads.getThreadAllocatedBytes(new long[] {id, Long.MAX_VALUE});
        System.out.println((counts[0] - before) / 1_000_000 + " MB " + counts[1]);
    }

    static void inNative(ThreadMXBean threads) throws Exception {
        var source = java.nio.channels.Pipe.open().source();
        Thread reader = daemon("reader", () -> { try { source.read(java.nio.ByteBuffer.allocate(1)); } catch (Exception e) {} });
        while (!threads.getThreadInfo(reader.getId()).isInNative()) Thread.sleep(5);
        System.out.println(threads.getThreadInfo(Thread.currentThread().getId()).isInNative());
    }

    static void flags(com.sun.management.HotSpotDiagnosticMXBean vm) {
        for (String name : List.of("UseCompressedOops", "ObjectAlignmentInBytes", "MaxHeapSize", "Absent")) {
            try {
                System.out.println(name + " " + vm.getVMOption(name).getValue());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Xmx64m") + " " + (runtime.getPid() == ProcessHandle.current().pid())
                + " " + (Math.abs(System.currentTimeMillis() - runtime.getStartTime() - runtime.getUptime()) < 60_000));

        long before = collections();
        System.gc();
        System.out.println(collections() > before);
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println(0 < heap.getUsed() && heap.getUsed() <= heap.getCommitted() && heap.getMax() == Runtime.getRuntime().maxMemory());
        System.out.println(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400);

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println(threads.getThreadCount() - threads.getDaemonThreadCount() + " " + (threads.getCurrentThreadCpuTime() > 0));
        deadlock(threads);
        inNative(threads);
        allocation((com.sun.management.ThreadMXBean) threads);
        flags(ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    // Optional features are refused by the JDK's own code, once it has asked the VM.
                    if (!(e.getCause() instanceof UnsupportedOperationException) || e.getMessage().contains("minijvm")) throw e;
                }
            }
        }
        System.out.println(server.getAttribute(new ObjectName("java.lang:type=Memory"), "Verbose"));
    }
}
