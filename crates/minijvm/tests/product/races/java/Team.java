import java.util.concurrent.atomic.AtomicInteger;

/** Threads that play rounds together. They wait by spinning, so that they leave a meeting at the same moment. */
final class Team {
    interface Round {
        void play(int member) throws Exception;
    }

    final int size;
    private final AtomicInteger arrivals = new AtomicInteger();
    private volatile int meetings;
    private volatile boolean isOver;

    Team(int size) {
        this.size = size;
    }

    /** Plays one round, and more until the time is up. The calling thread is member 0. */
    void playFor(long milliseconds, Round round) throws InterruptedException {
        long end = System.nanoTime() + milliseconds * 1_000_000;
        Thread[] others = new Thread[size - 1];
        for (int i = 0; i < others.length; i++) {
            int member = i + 1;
            others[i] = new Thread(() -> playUntil(end, round, member));
            others[i].start();
        }
        playUntil(end, round, 0);
        for (Thread other : others) other.join();
    }

    private void playUntil(long end, Round round, int member) {
        try {
            do {
                round.play(member);
                meet();
                if (member == 0) isOver = System.nanoTime() > end;
                meet();
            } while (!isOver);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** Returns once every member has called it. */
    void meet() {
        int before = meetings;
        if (arrivals.incrementAndGet() == size) {
            arrivals.set(0);
            meetings = before + 1;
        }
        for (int spins = 1; meetings == before; spins++) pause(spins);
    }

    /** One turn of a waiting loop. The thread that is waited for may need this core. */
    static void pause(int spins) {
        if (spins % 2048 == 0) Thread.yield();
    }
}
