// A thread dump in a file has the virtual threads, and from JDK 25 on their states and locks.
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static class Held {}
    static class Signal {}
    static class Blocker {}

    static final Object HELD = new Held(), SIGNAL = new Signal();

    static void hold() {
        synchronized (HELD) { LockSupport.park(new Blocker()); }
    }

    static void enter() {
        synchronized (HELD) { }
    }

    static void await() {
        synchronized (SIGNAL) {
            try { SIGNAL.wait(); } catch (InterruptedException e) { }
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "16");
        States.await(Thread.ofVirtual().name("holder").start(Main::hold), Thread.State.WAITING);
        States.await(Thread.ofVirtual().name("entrant").start(Main::enter), Thread.State.BLOCKED);
        States.await(Thread.ofVirtual().name("waiter").start(Main::await), Thread.State.WAITING);
        States.await(Thread.ofVirtual().name("parker").start(LockSupport::park), Thread.State.WAITING);
        States.await(Thread.ofPlatform().name("platform").daemon().start(Main::enter), Thread.State.BLOCKED);

        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Path text = Path.of("threads.txt").toAbsolutePath(), json = Path.of("threads.json").toAbsolutePath();
        bean.dumpThreads(text.toString(), ThreadDumpFormat.TEXT_PLAIN);
        bean.dumpThreads(json.toString(), ThreadDumpFormat.JSON);
        for (String name : new String[] { "holder", "entrant", "waiter", "parker", "platform" }) {
            String entry = Files.readString(text).replaceAll("(?s).*?#\\d+ (\"" + name + "\".*?)\n\n.*", "$1");
            entry.lines().filter(line -> line.contains("\"") || line.contains("Main"))
                .forEach(line -> System.out.println(line.replaceAll("@\\p{XDigit}+| \\d{4}-.*", "")));
            System.out.println(Files.readString(json).contains("\"name\": \"" + name + "\""));
        }
    }
}
