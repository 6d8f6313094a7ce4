// JDK 21 can print the frames whose monitors pin a virtual thread that parks.
import java.io.*;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static synchronized void outer() { middle(); }

    static void middle() { inner(new Object(), new Object()); }

    static void inner(Object one, Object other) {
        synchronized (one) {
            synchronized (other) { LockSupport.parkNanos(1); }
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        Thread.startVirtualThread(Main::outer).join();
        out.print(printed.toString().replaceAll(".*reason", "reason"));
    }
}
