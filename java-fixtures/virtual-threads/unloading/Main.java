// Suspended frames keep their classes and objects alive, for as long as their thread is reachable.
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static WeakReference<ClassLoader> loader;

    /** Only the thread's frames lead to the plugin. */
    static Thread parkedInPlugin() {
        return States.await(Thread.startVirtualThread(() -> {
            try {
                load().run();
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }), Thread.State.WAITING);
    }

    static Runnable load() throws ReflectiveOperationException {
        ClassLoader fresh = new DirLoader("plugins", null);
        loader = new WeakReference<>(fresh);
        return (Runnable) fresh.loadClass("Plugin").getConstructor().newInstance();
    }

    static boolean isUnloadedWithin(int collections) throws InterruptedException {
        for (int turn = 0; turn < collections && !loader.refersTo(null); turn++) {
            System.gc();
            Thread.sleep(5);
        }
        return loader.refersTo(null);
    }

    public static void main(String[] args) throws Exception {
        Thread thread = parkedInPlugin();
        System.out.println("parked: " + isUnloadedWithin(3) + " " + Arrays.toString(thread.getStackTrace()).contains("Plugin.pause"));
        LockSupport.unpark(thread);
        thread.join();
        System.out.println("ended: " + isUnloadedWithin(200));
        parkedInPlugin();
        System.out.println("forgotten: " + isUnloadedWithin(200));
    }
}
