import java.lang.StackWalker.StackFrame;
import java.util.*;
import java.util.concurrent.atomic.*;

/** A walk's frames can be fetched only by its own thread, and only until it ends. */
public class Main {
    static final StackWalker WALKER = StackWalker.getInstance();
    static volatile Spliterator<StackFrame> leaked;
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        atDepth(100, () -> leaked = WALKER.walk(frames -> frames.spliterator()));
        System.out.println("after the walk: " + advances(leaked));

        AtomicInteger stolen = new AtomicInteger();
        Thread thief = new Thread(() -> {
            do {
                stolen.addAndGet(advances(leaked) ? 1 : 0);
            } while (!done);
        });
        thief.start();
        Set<Integer> counts = new TreeSet<>();
        for (int round = 0; round < 100; round++) {
            atDepth(100, () -> counts.add(WALKER.walk(frames -> count(leaked = frames.spliterator()))));
        }
        done = true;
        thief.join();
        System.out.println("counted " + counts + ", stolen " + stolen);

        atDepth(100, () -> System.out.println("from an inner walk: " + WALKER.walk(outer -> WALKER.walk(inner -> outer.count()))));
    }

    static boolean advances(Spliterator<StackFrame> frames) {
        try {
            return frames.tryAdvance(frame -> {});
        } catch (IllegalStateException refused) {
            return false;
        }
    }

    static int count(Spliterator<StackFrame> frames) {
        int count = 0;
        while (advances(frames)) {
            count++;
        }
        return count;
    }

    static void atDepth(int depth, Runnable work) {
        if (depth == 0) {
            work.run();
        } else {
            atDepth(depth - 1, work);
        }
    }
}
