// A handler of the program's own runs for one signal; SIGTERM runs the shutdown hooks and gives exit code 143.
import java.util.concurrent.*;
import sun.misc.Signal;

public class Main {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Signal> received = new LinkedBlockingQueue<>();
        Signal.handle(new Signal("WINCH"), received::add);
        Signal.raise(new Signal("WINCH"));
        System.out.println(received.take());
        try { Signal.handle(new Signal("QUIT"), received::add); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(Long.MAX_VALUE);
    }
}
