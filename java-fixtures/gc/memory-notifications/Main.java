// What monitoring libraries ask of the memory beans: pools, thresholds, and a notification for each collection.
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class Main {
    static final int MB = 1 << 20;
    static final MemoryMXBean MEMORY = ManagementFactory.getMemoryMXBean();
    static final BlockingQueue<Notification> RECEIVED = new LinkedBlockingQueue<>();
    static final NotificationListener LISTENER = (notification, handback) -> RECEIVED.add(notification);
    static volatile Object kept;

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals(name)).findAny().get();
    }

    static GarbageCollectorMXBean collector(String name) {
        var all = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        return all.stream().filter(collector -> collector.getName().equals(name)).findAny().get();
    }

    static void printCrossing(long threshold) throws InterruptedException {
        Notification notification = RECEIVED.take();
        var info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        System.out.println(notification.getType() + " " + info.getPoolName() + " " + info.getCount() + " " + (info.getUsage().getUsed() >= threshold));
    }

    static void usageThreshold(MemoryPoolMXBean old) throws InterruptedException {
        System.gc();
        long threshold = old.getUsage().getUsed() + 20 * MB;
        old.setUsageThreshold(threshold);
        for (int round = 0; round < 2; round++) {
            kept = new byte[40 * MB];
            printCrossing(threshold);
            // While use stays high, it is not crossed again.
            System.gc();
            kept = null;
            System.gc();
            while (old.isUsageThresholdExceeded()) Thread.sleep(1);
        }
        System.out.println(old.getUsageThresholdCount() + " " + (old.getPeakUsage().getUsed() >= 40 * MB));
        old.resetPeakUsage();
        System.out.println(old.getPeakUsage().getUsed() < threshold);
        old.setUsageThreshold(0);
    }

    static void metaspace(MemoryPoolMXBean metaspace) throws InterruptedException {
        long threshold = metaspace.getUsage().getUsed() + 300_000;
        metaspace.setUsageThreshold(threshold);
        List<Object> proxies = new ArrayList<>();
        while (metaspace.getUsage().getUsed() < threshold + 300_000) {
            proxies.add(Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {NavigableMap.class}, (proxy, method, arguments) -> null));
        }
        // HotSpot looks at this pool only after a collection.
        System.gc();
        printCrossing(threshold);
        metaspace.setUsageThreshold(0);
        long before = metaspace.getUsage().getUsed();
        proxies.clear();
        System.gc();
        System.out.println((metaspace.getUsage().getUsed() < before) + " " + (metaspace.getPeakUsage().getUsed() >= before));
    }

    static void collectionThreshold(MemoryPoolMXBean old) throws InterruptedException {
        old.setCollectionUsageThreshold(1);
        System.gc();
        System.gc();
        while (old.getCollectionUsageThresholdCount() < 2) Thread.sleep(1);
        System.out.println(RECEIVED.take().getType() + " " + old.isCollectionUsageThresholdExceeded());
        old.setCollectionUsageThreshold(0);
    }

    static void lastCollection(GarbageCollectorMXBean full) {
        kept = new byte[40 * MB];
        kept = null;
        long before = ManagementFactory.getRuntimeMXBean().getUptime();
        System.gc();
        GcInfo info = full.getLastGcInfo();
        long freed = info.getMemoryUsageBeforeGc().get("Tenured Gen").getUsed() - info.getMemoryUsageAfterGc().get("Tenured Gen").getUsed();
        System.out.println((freed > 35 * MB) + " " + (info.getId() == full.getCollectionCount()) + " " + info.get("GcThreadCount") + " "
                + (info.getMemoryUsageAfterGc().get("Metaspace").getUsed() > 0) + " "
                + (before - 1000 < info.getStartTime() && info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime()));
    }

    static GarbageCollectionNotificationInfo collection(Notification notification) {
        return GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
    }

    static void youngCollection(NotificationEmitter young) throws Exception {
        var first = new CompletableFuture<Notification>();
        NotificationListener listener = (notification, handback) -> first.complete(notification);
        young.addNotificationListener(listener, null, null);
        while (!first.isDone()) kept = new byte[100_000];
        young.removeNotificationListener(listener);
        var info = collection(first.get());
        System.out.println(info.getGcName() + ", " + info.getGcAction() + ", " + info.getGcCause());
    }

    // Threads collect, and change thresholds and listeners, while a listener that fails is told of each collection in turn.
    static void race(NotificationEmitter full, MemoryPoolMXBean old) throws Exception {
        BlockingQueue<GarbageCollectionNotificationInfo> collections = new LinkedBlockingQueue<>();
        full.addNotificationListener((notification, handback) -> {
            collections.add(collection(notification));
            throw new OutOfMemoryError();
        }, null, null);
        var young = (NotificationEmitter) collector("Copy");
        Callable<Void> work = () -> {
            NotificationListener own = new NotificationListener() {
                public void handleNotification(Notification notification, Object handback) {}
            };
            for (int i = 0; i < 5; i++) {
                young.addNotificationListener(own, null, null);
                old.setUsageThreshold(i % 2 == 0 ? 1 : 50 * MB);
                System.gc();
                young.removeNotificationListener(own);
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(3);
        for (Future<Void> result : threads.invokeAll(List.of(work, work, work))) result.get();
        threads.shutdown();
        long previous = 0, gaps = 0, last = ((GarbageCollectorMXBean) full).getCollectionCount();
        Set<String> requested = new TreeSet<>();
        while (previous < last) {
            var info = collections.take();
            if (previous != 0 && info.getGcInfo().getId() != previous + 1) gaps++;
            previous = info.getGcInfo().getId();
            if (info.getGcCause().equals("System.gc()")) requested.add(info.getGcName() + ", " + info.getGcAction());
        }
        System.out.println(gaps + " " + requested);
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("Eden Space", "Tenured Gen", "Metaspace")) {
            MemoryPoolMXBean pool = pool(name);
            System.out.println(name + ": " + pool.getType() + " " + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported()
                    + " " + (pool.getCollectionUsage() != null) + " " + new TreeSet<>(List.of(pool.getMemoryManagerNames())));
        }
        MemoryPoolMXBean old = pool("Tenured Gen");
        ((NotificationEmitter) MEMORY).addNotificationListener(LISTENER, null, null);
        usageThreshold(old);
        metaspace(pool("Metaspace"));
        collectionThreshold(old);
        lastCollection(collector("MarkSweepCompact"));
        youngCollection((NotificationEmitter) collector("Copy"));
        race((NotificationEmitter) collector("MarkSweepCompact"), old);
    }
}
