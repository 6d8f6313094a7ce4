package lib;

public class Lib {
    protected static int becomesProtected;
    private static void becomesPrivate() {}
    public final void becomesFinal(int[] a) {}

    public static final class BecomesFinal {}
    static class BecomesPackagePrivate {}
    public interface BecomesInterface { static void run() {} }
    public static class BecomesClass { public static void run() {} }
    public interface Task { void run(); }
    public interface Left { default void choose() {} }
    public interface Right { default void choose() {} }

    public static class Base {
        public Base() {}
        public Base(int a) {}
        public void moved() {}
    }

    public static class Quitter extends Base {}
}
