import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/** Builds a known heap and dumps it, for {@link Report} to read. With an argument, other threads are busy meanwhile. */
public class Main {
    static class Base {
        int hidden = 1;
        long wide = Long.MIN_VALUE + 2;
    }

    static class Sample extends Base {
        static short count = -3;
        static double ratio = 0.25;
        boolean flag = true;
        byte small = -4;
        char letter = '\u20ac';
        short medium = -300;
        volatile int hidden = 0x12345678;
        float single = 1.5f;
        double precise = -2.5e100;
        String latin = "gr\u00fcn", greek = "\u03b1\u03b2\u03b3";
        Object nothing;
        Object[] arrays = {
            new boolean[] {true, false}, new byte[] {-1, 2}, new char[] {'a', '\u20ac'}, new short[] {-2, 3},
            new int[] {-3, 1 << 24}, new long[] {-4, 1L << 40}, new float[] {0.5f}, new double[] {-0.25}, new int[0],
        };
        // Each of these two is larger than a segment.
        long[] numbers = new long[300_001];
        Object[] slots = new Object[200_001];
    }

    static class Parcel {}
    static class Garbage {}
    static class Local {}
    static class Luggage {}
    static class Weakly {}

    static final Sample SAMPLE = new Sample();
    static final List<Parcel> PARCELS = new ArrayList<>();
    static final Semaphore HOLDING = new Semaphore(0);
    static Object guest;
    static volatile Object sink;

    static void hold() {
        Local local = new Local();
        HOLDING.release();
        new Semaphore(0).acquireUninterruptibly();
        sink = local;
    }

    static Object newGuest(Object luggage) throws Exception {
        URL[] path = {new File(System.getProperty("plugin.dir")).toURI().toURL()};
        return new URLClassLoader(path).loadClass("Guest").getConstructor(Object.class).newInstance(luggage);
    }

    static void start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void repeat(Callable<?> step) {
        start("busy", () -> {
            try {
                while (true) sink = step.call();
            } catch (Exception e) {
                throw new Error(e);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < SAMPLE.numbers.length; i++) SAMPLE.numbers[i] = 3L * i;
        SAMPLE.slots[SAMPLE.slots.length - 1] = SAMPLE;
        while (PARCELS.size() < 1234) PARCELS.add(new Parcel());
        guest = newGuest(new Luggage());
        start("holder", Main::hold);
        HOLDING.acquire();
        while (!Thread.getAllStackTraces().keySet().stream().anyMatch(
                thread -> thread.getName().equals("holder") && thread.getState() == Thread.State.WAITING)) {
            Thread.sleep(1);
        }
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        if (args.length > 0) {
            repeat(() -> new Object[] {new int[50], "text" + System.nanoTime()});
            repeat(() -> newGuest(null));
            repeat(() -> {
                Thread brief = new Thread(() -> sink = new long[9]);
                brief.start();
                brief.join();
                return brief;
            });
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                Thread.sleep(20);
                bean.dumpHeap(i + ".hprof", i % 2 == 0);
            }
            return;
        }
        WeakReference<Object> weak = new WeakReference<>(new Weakly());
        sink = new Garbage();
        sink = null;
        bean.dumpHeap("live.hprof", true);
        sink = new Garbage();
        sink = weak;
        bean.dumpHeap("all.hprof", false);
    }
}
