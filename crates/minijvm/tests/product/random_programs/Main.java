/** Runs the generated programs named by its arguments, and keeps their checksum. -Dtrace=true prints each step. */
public class Main {
    private static final boolean TRACE = Boolean.getBoolean("trace");
    /** On a virtual thread, each yield moves the program's frames into the heap and back. */
    private static final boolean YIELDS = Boolean.getBoolean("yield");
    /** The optimizer leaves out what has not run before, so the first run tells little about it. */
    private static final int RUNS = 12;
    private static long checksum;
    private static int steps;

    static void mix(long value) {
        if (TRACE) System.out.println(new Throwable().getStackTrace()[1] + " " + value);
        checksum = (checksum ^ value) * 0x9E3779B97F4A7C15L + (checksum >>> 29);
        steps++;
        if (YIELDS && steps % 7 == 0) Thread.yield();
    }

    /** Where it was thrown counts too, which checks line numbers through inlined calls. */
    static void caught(Throwable thrown) {
        if (TRACE) System.out.println(thrown);
        mix(thrown.toString().hashCode());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("P")) mix(frame.getLineNumber());
        }
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            checksum = steps = 0;
            for (int run = 0; run < RUNS; run++) ((Runnable) Class.forName(name).getConstructor().newInstance()).run();
            System.out.println(name + " " + steps + " " + checksum);
        }
    }
}
