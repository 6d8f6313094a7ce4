import java.lang.StackWalker.*;
import java.util.*;

/** A walk gives each frame once, wherever its batches end, and agrees with a stack trace. */
public class Main {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    public static void main(String[] args) throws Exception {
        int agreeing = 0;
        for (int depth = 0; depth < 80; depth++) {
            agreeing += agrees(depth) ? 1 : 0;
        }
        System.out.println(agreeing);
        System.out.println(Main.class.getDeclaredMethod("describeCaller").invoke(null));
        System.out.println(new Helper().caller);
        System.out.println(WALKER.walk(outer -> outer.map(frame -> WALKER.walk(inner -> inner.findFirst()).isPresent()).toList()).toString());
    }

    static boolean agrees(int depth) {
        if (depth > 0) {
            return agrees(depth - 1);
        }
        List<StackTraceElement> walked = WALKER.walk(frames -> frames.skip(1).map(StackFrame::toStackTraceElement).toList());
        return walked.equals(Arrays.stream(new Throwable().getStackTrace()).skip(1).toList());
    }

    static String describeCaller() {
        StackFrame frame = WALKER.walk(frames -> frames.skip(1).findFirst()).get();
        return frame + " " + frame.getMethodName() + frame.getDescriptor() + " " + frame.getMethodType() + " " + frame.getByteCodeIndex();
    }

    static class Helper {
        final Class<?> caller = WALKER.getCallerClass();
    }
}
