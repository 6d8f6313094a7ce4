import java.util.Arrays;
import java.util.Random;

/** Threads lock, hash and wait on fresh objects, so that each lock word changes its form under contention. */
public class Locks extends Race {
    private static final class Cell {
        int entries, turn;
        /** The hash that each member saw. */
        final int[] hashes = new int[3];

        synchronized void enter(int depth) {
            if (depth > 0) {
                enter(depth - 1);
            } else {
                int before = entries;
                delay(10);
                entries = before + 1;
            }
        }
    }

    private Team team;
    private volatile Cell[] cells;
    private volatile boolean takesTurns;

    @Override
    void run() throws InterruptedException {
        team = new Team(teamSize());
        Random[] randoms = new Random[team.size];
        Arrays.setAll(randoms, member -> new Random(random.nextLong()));
        team.playFor(milliseconds, member -> {
            if (member == 0) {
                cells = new Cell[32];
                Arrays.setAll(cells, index -> new Cell());
                takesTurns = random.nextInt(8) == 0;
            }
            team.meet();
            for (Cell cell : cells) {
                team.meet();
                use(cell, member, randoms[member]);
                if (takesTurns) takeTurn(cell, member);
            }
            team.meet();
            for (Cell cell : cells) {
                check(cell.entries == team.size, "two threads held one lock");
                check(cell.hashes[member] == System.identityHashCode(cell), "an object changed its hash");
                check(!Thread.holdsLock(cell), "a thread holds a lock that it has left");
            }
        });
    }

    /** Enters the cell once and hashes it, in one of many ways. */
    private static void use(Cell cell, int member, Random random) throws InterruptedException {
        int way = random.nextInt(200), depth = random.nextInt(20) == 0 ? 300 : random.nextInt(3);
        delay(random.nextInt(32));
        if (way < 50) {
            cell.hashes[member] = cell.hashCode();
            cell.enter(depth);
        } else if (way < 100) {
            cell.enter(depth);
            cell.hashes[member] = cell.hashCode();
        } else if (way < 199) {
            synchronized (cell) {
                cell.hashes[member] = System.identityHashCode(cell);
                if (way < 120) cell.notifyAll();
                if (way == 120) cell.wait(0, 1);
                if (way == 121) Thread.yield();
                cell.enter(depth);
                check(Thread.holdsLock(cell), "a thread lost its lock");
            }
        } else {
            // A short-lived thread may get the id of a dead one, and must not get its locks.
            Thread visitor = new Thread(() -> {
                check(!Thread.holdsLock(cell), "a new thread holds a lock");
                cell.enter(depth);
                cell.hashes[member] = cell.hashCode();
            });
            visitor.start();
            visitor.join();
        }
    }

    /** The last member goes first. A lost notification hangs. */
    private void takeTurn(Cell cell, int member) throws InterruptedException {
        synchronized (cell) {
            while (cell.turn != team.size - 1 - member) cell.wait();
            cell.turn++;
            cell.notifyAll();
        }
    }
}
