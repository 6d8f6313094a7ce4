import java.lang.ref.*;
import java.util.function.*;

/** Hot code keeps alive no class, and no object, that plain code would not. */
public class Main {
    static int apply(IntUnaryOperator operator, int n) { return operator.applyAsInt(n); }

    static WeakReference<ClassLoader> usePlugin() throws Exception {
        ClassLoader loader = new DirLoader("plugin", Main.class.getClassLoader());
        IntUnaryOperator doubler = (IntUnaryOperator) loader.loadClass("Doubler").getConstructor().newInstance();
        long sum = 0;
        for (int i = 0; i < Hot.TURNS; i++) sum += apply(doubler, i);
        System.out.println(sum);
        return new WeakReference<>(loader);
    }

    static boolean isCleared(Reference<?> reference) {
        for (int tries = 0; tries < 3 && reference.get() != null; tries++) System.gc();
        return reference.get() == null;
    }

    static WeakReference<Object> last;

    static Object tracked() {
        Object object = new Object();
        last = new WeakReference<>(object);
        return object;
    }

    /** As code does that walks a lazy list, and must not hold on to its head. */
    static boolean drop(Object argument, BooleanSupplier then) {
        argument = null;
        return then.getAsBoolean();
    }

    static boolean pass(BooleanSupplier then) { return drop(tracked(), then); }

    static Object garbage;

    /** A loop that held on to what it read would never see the reference cleared. */
    static boolean isClearedWhileLooping() {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        for (int i = 0; i < 1_000_000; i++) {
            if (weak.get() == null) return true;
            garbage = new byte[i < Hot.TURNS ? 0 : 4096];
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) System.out.println("unloaded " + isCleared(usePlugin()));
        BooleanSupplier[] others = {() -> true, () -> false, () -> true, () -> false, () -> true};
        Hot.warm(i -> pass(others[i % 5]));
        System.out.println("cleared " + isClearedWhileLooping());
        System.out.println("dropped " + pass(() -> isCleared(last)));
    }
}
