/** Waits for other threads to get somewhere. */
public class States {
    public static Thread await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
        return thread;
    }
}
