import java.util.*;
import java.util.concurrent.CountDownLatch;

class Story0 {
    static String missing;

    static String tell(Runnable interruption) {
        interruption.run();
        // None of this has been resolved when the class changes.
        List<Object> parts = new ArrayList<>(List.of("old", 1_000_000L, new int[2][3].length, StringBuilder.class));
        try {
            parts.add(missing.length());
        } catch (NullPointerException e) {
            parts.add(e.getMessage().replace("Story0", "Story"));
            parts.add(Main.isLine(e.getStackTrace()[0].getLineNumber(), 12));
        }
        parts.add(Main.isLine(StackWalker.getInstance().walk(frames -> frames.findFirst()).get().getLineNumber(), 17));
        return parts + " " + helper();
    }

    static String helper() { return "old helper"; }

    static Throwable trace() { return new Throwable(); }
}

class Story1 {
    static String missing;

    static Throwable trace() {
        return new Throwable();
    }

    static String helper() { return new TreeMap<>(Map.of("new", 2.5)) + " helper"; }

    static String tell(Runnable interruption) {
        interruption.run();
        return "new " + StackWalker.getInstance().walk(frames -> frames.findFirst()).get().getLineNumber();
    }

}

public class Main {
    /** HotSpot may have lost the lines of old code. minijvm keeps them. */
    static boolean isLine(int seen, int line) {
        return seen == line || seen < 0 && !System.getProperty("java.vm.name").equals("minijvm");
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch entered = new CountDownLatch(1), changed = new CountDownLatch(1);
        Thread other = new Thread(() -> System.out.println("other: " + Story0.tell(() -> {
            entered.countDown();
            try {
                changed.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        })));
        other.start();
        entered.await();
        Throwable before = Story0.trace();
        System.out.println("main: " + Story0.tell(() -> {
            Agent.redefine(Story0.class, "Story1");
            System.gc();
            System.out.println("within: " + Story0.tell(() -> {}));
        }));
        System.out.println("waiting at line " + Arrays.stream(other.getStackTrace())
                .filter(element -> element.getMethodName().equals("tell")).findFirst().get().getLineNumber());
        System.out.println("traces: " + isLine(before.getStackTrace()[0].getLineNumber(), 23) + " " + Story0.trace().getStackTrace()[0]);
        changed.countDown();
        other.join();
    }
}
