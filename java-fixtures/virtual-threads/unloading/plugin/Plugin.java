import java.util.concurrent.locks.LockSupport;

public class Plugin implements Runnable {
    static final String GREETING = new String("the plugin went on");

    static void pause() {
        LockSupport.park();
        System.out.println(GREETING);
    }

    @Override
    public void run() { pause(); }
}
