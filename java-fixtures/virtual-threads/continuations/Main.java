// The JDK's internal Continuation, used directly: as a generator, nested in another, moved between threads, and pinned.
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

public class Main {
    static Class<?> continuationClass, scopeClass;

    static Object call(Object receiver, String name, Object... arguments) {
        try {
            Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class[]::new);
            return continuationClass.getMethod(name, types).invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object continuation(Object scope, Runnable body) {
        try {
            return continuationClass.getConstructor(scopeClass, Runnable.class).newInstance(scope, body);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static String own(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(it -> !it.getClassName().contains("reflect") && !it.getMethodName().startsWith("lambda"))
            .map(StackTraceElement::getMethodName).toList().toString();
    }

    public static void main(String[] args) throws Exception {
        continuationClass = Class.forName("jdk.internal.vm.Continuation");
        scopeClass = Class.forName("jdk.internal.vm.ContinuationScope");
        Object outer = scopeClass.getConstructor(String.class).newInstance("outer");
        Object inner = scopeClass.getConstructor(String.class).newInstance("inner");

        Object counter = continuation(outer, () -> {
            for (int i = 0; i < 3; i++) {
                System.out.println(i + " on " + Thread.currentThread().getName());
                call(null, "yield", outer);
            }
            System.out.println(own(new Throwable().getStackTrace()));
        });
        call(counter, "run");
        System.out.println(own((StackTraceElement[]) call(counter, "getStackTrace")));
        Thread.ofPlatform().name("another").start(() -> call(counter, "run")).join();
        while (!(boolean) call(counter, "isDone")) call(counter, "run");
        attempt(() -> call(counter, "run"));

        Object nesting = continuation(outer, () -> {
            Object nested = continuation(inner, () -> {
                call(null, "yield", outer);
                System.out.println("inner goes on");
                call(null, "yield", inner);
                throw new IllegalStateException("thrown through both");
            });
            call(nested, "run");
            System.out.println("outer goes on");
            call(nested, "run");
        });
        call(nesting, "run");
        System.out.println(own((StackTraceElement[]) call(nesting, "getStackTrace")));
        attempt(() -> call(nesting, "run"));

        call(continuation(outer, () -> {
            call(null, "pin");
            System.out.println(call(null, "isPinned", outer));
            attempt(() -> call(null, "yield", outer));
            call(continuation(inner, () -> attempt(() -> call(null, "yield", outer))), "run");
            call(null, "unpin");
            StackWalker.getInstance().walk(frames -> {
                attempt(() -> call(null, "yield", outer));
                return null;
            });
        }), "run");
    }
}
