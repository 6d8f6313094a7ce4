import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Virtual and platform threads block in every way, at the top of frames whose values they check afterwards. Meanwhile
 * the main thread interrupts them and reads and dumps their stacks. A lost wake-up hangs.
 */
public class Carriers extends Race {
    private static final class Round {
        final ReentrantLock lock = new ReentrantLock();
        /** Nobody leaves a carrier while holding this, so pinned threads may wait for it. */
        final Object brief = new Object();
        final Object turns = new Object();
        int inMonitor, inLock, inBrief, turn;
    }

    private record Token(int number, Token older) { }

    private static final int STEPS = 12;
    private static volatile Object garbage;
    private static Method reflected;

    @Override
    void run() throws Exception {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", pick("1", "2", "2", "4"));
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        ThreadFactory virtual = (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        reflected = Carriers.class.getDeclaredMethod("pause", Random.class);
        long end = System.nanoTime() + milliseconds * 1_000_000;
        do {
            play(virtual, pick(2, 3, 8, 40));
        } while (System.nanoTime() < end);
    }

    private void play(ThreadFactory virtual, int size) throws InterruptedException {
        Round round = new Round();
        List<Thread> members = new ArrayList<>();
        for (int index = 0; index < size; index++) {
            int place = size - 1 - index;
            Random own = new Random(random.nextLong());
            Runnable work = () -> {
                for (int step = 0; step < STEPS; step++) descend(round, own, own.nextInt(40), new Token(step, null));
                takeTurn(round, place, own);
            };
            members.add(random.nextInt(5) == 0 ? new Thread(work) : virtual.newThread(work));
        }
        members.forEach(Thread::start);
        for (int look = random.nextInt(30); look > 0; look--) disturb(members.get(random.nextInt(size)));
        for (Thread member : members) member.join();
        check(round.inMonitor == size * STEPS && round.inLock == size * STEPS, "two threads held one lock");
        check(round.inBrief == size * STEPS && round.turn == size, "two threads held one monitor");
    }

    private void disturb(Thread member) {
        switch (random.nextInt(12)) {
            case 0, 1, 2 -> member.interrupt();
            case 3 -> LockSupport.unpark(member);
            case 4 -> ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
            case 5, 6, 7 -> {
                for (StackTraceElement frame : member.getStackTrace()) {
                    check(!frame.getMethodName().equals("runWorker"), "a trace shows a carrier's frames");
                }
            }
            case 8 -> {
                if (random.nextInt(20) == 0) dumpAllToFile();
            }
            default -> garbage = new long[random.nextInt(100_000)];
        }
    }

    private static void dumpAllToFile() {
        try {
            Class<?> format = Class.forName("com.sun.management.HotSpotDiagnosticMXBean$ThreadDumpFormat");
            Path folder = Files.createTempDirectory("threads"), file = folder.resolve("dump");
            HotSpotDiagnosticMXBean.class.getMethod("dumpThreads", String.class, format).invoke(
                    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class), file.toString(), format.getEnumConstants()[0]);
            check(Files.readString(file).contains("Carriers.dumpAllToFile"), "a dump lacks its own thread");
            Files.delete(file);
            Files.delete(folder);
        } catch (ReflectiveOperationException | IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Frames gain young objects both on the way down and on the way up. */
    private static void descend(Round round, Random random, int depth, Token older) {
        Token mine = new Token(depth, older);
        long wide = random.nextLong();
        double real = wide / 3.0;
        Thread self = Thread.currentThread();
        if (depth > 0) descend(round, random, depth - 1, mine); else contend(round, random);
        Token later = new Token(-depth, mine);
        if (random.nextInt(16) == 0) pause(random);
        check(later.number == -depth && later.older == mine && mine.number == depth, "a frame lost an object");
        check(mine.older == older && real == wide / 3.0, "a frame lost a value");
        check(self == Thread.currentThread() && !Thread.holdsLock(round), "a thread became another");
    }

    private static void contend(Round round, Random random) {
        synchronized (round) {
            if (random.nextInt(6) == 0) await(round, 1);
            if (random.nextInt(4) == 0) round.notify();
            int before = round.inMonitor;
            synchronized (round) {
                if (random.nextBoolean()) pause(random);
            }
            check(Thread.holdsLock(round), "a thread lost its lock");
            round.inMonitor = before + 1;
        }
        round.lock.lock();
        int before = round.inLock;
        if (random.nextInt(4) == 0) pause(random);
        round.inLock = before + 1;
        round.lock.unlock();
        if (random.nextBoolean()) {
            countBriefly(round);
        } else {
            // A native frame lies below this function.
            StackWalker.getInstance().walk(frames -> countBriefly(round));
        }
    }

    private static int countBriefly(Round round) {
        synchronized (round.brief) {
            int before = round.inBrief;
            delay(2000);
            return round.inBrief = before + 1;
        }
    }

    private static void pause(Random random) {
        garbage = new byte[random.nextInt(50_000)];
        switch (random.nextInt(8)) {
            case 0 -> LockSupport.parkNanos(1 + random.nextInt(50_000));
            case 1 -> {
                try {
                    reflected.invoke(null, random);
                } catch (ReflectiveOperationException e) {
                    throw new AssertionError(e);
                }
            }
            default -> Thread.yield();
        }
    }

    private static void await(Object monitor, long milliseconds) {
        try {
            monitor.wait(milliseconds);
        } catch (InterruptedException expected) {
            check(Thread.holdsLock(monitor), "an interrupted wait left without its lock");
        }
    }

    private static void takeTurn(Round round, int place, Random random) {
        synchronized (round.turns) {
            while (round.turn != place) await(round.turns, random.nextInt(4) == 0 ? 1_000_000 : 0);
            round.turn++;
            round.turns.notifyAll();
            if (random.nextInt(4) == 0) Thread.yield();
        }
    }
}
