/** Waits for other threads to get somewhere. */
public class States {
    public static Thread await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    /** JDK 21's scheduler can overlook a new thread if its last free carrier is just going to rest. */
    public static void awaitRestingCarriers() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            while (thread.getName().contains("-worker-") && thread.getState() == Thread.State.RUNNABLE) Thread.yield();
        }
    }
}
