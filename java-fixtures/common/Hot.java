import java.util.function.IntConsumer;

/** Runs code until it is optimized. */
public class Hot {
    public static final int TURNS = 20_000;

    public static void warm(IntConsumer turn) {
        for (int i = 0; i < TURNS; i++) turn.accept(i);
    }

    private static boolean isJdks(String name) {
        return name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.");
    }

    /** What `action` throws, with the frames above this one. */
    public static String thrownBy(Runnable action) {
        try {
            action.run();
            return "nothing";
        } catch (Throwable thrown) {
            StringBuilder text = new StringBuilder(thrown.toString());
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (frame.getMethodName().startsWith("lambda$")) break;
                if (!isJdks(frame.getClassName())) text.append(" < ").append(frame.getMethodName()).append(':').append(frame.getLineNumber());
            }
            return text.toString();
        }
    }
}
