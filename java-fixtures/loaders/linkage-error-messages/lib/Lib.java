package lib;

public class Lib {
    public static int becomesProtected;
    public static void removed(long a, String b) {}
    public static void becomesPrivate() {}
    public void becomesFinal(int[] a) {}

    public static class BecomesFinal {}
    public static class BecomesPackagePrivate {}
    public static class BecomesInterface { public static void run() {} }
    public interface BecomesClass { static void run() {} }
    public interface Task { default void run() {} }
    public interface Left { default void choose() {} }
    public interface Right {}

    public static class Quitter implements Task {
        public Quitter() {}
        public Quitter(int a) {}
        public void moved() {}
    }
}
