import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;

/** Ends while daemons are busy, in the way that args[1] names. The exit handler in handler.c reports what it finds. */
public class Main {
    static final CountDownLatch BUSY = new CountDownLatch(3);

    static native void watch(ByteBuffer counter, boolean keepsEnv);
    static native void work();
    static native void destroyFromC();
    static native void fail();
    static native void blockInCriticalRegion(int[] array);

    static void busy() { BUSY.countDown(); }

    static String lastWords() {
        System.gc();
        return "Java answers " + new java.io.File("/").exists();
    }

    static void repeat(Runnable step) {
        Thread daemon = new Thread(() -> {
            step.run();
            busy();
            while (true) step.run();
        });
        daemon.setDaemon(true);
        daemon.start();
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        if (args[1].equals("fail")) fail();
        ByteBuffer counter = ByteBuffer.allocateDirect(8);
        watch(counter, args[1].equals("keep env"));
        repeat(() -> counter.putLong(0, counter.getLong(0) + 1));
        repeat(Main::work);
        if (args[1].equals("critical")) {
            repeat(() -> blockInCriticalRegion(new int[1]));
        } else if (args[1].equals("destroy")) {
            destroyFromC();
        } else {
            repeat(() -> counter.putLong(0, counter.getLong(0) + new int[1000].length));
        }
        BUSY.await();
        if (!args[1].equals("return") && !args[1].equals("destroy")) System.exit(7);
    }
}
