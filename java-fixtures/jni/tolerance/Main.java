/** What libraries get away with on HotSpot, and the answers that the specification leaves to it. See tolerance.c. */
public class Main {
    interface General { default int answer() { return 1; } }
    interface Specific extends General { default int answer() { return 2; } }
    interface Abstract { int answer(); }
    interface Supplied extends Abstract { default int answer() { return 3; } }
    interface Hidden { private int answer() { return 4; } static int shared() { return 5; } int CONSTANT = six(); }
    static class Overridden implements General, Specific {}
    static class Implemented implements Abstract, Supplied {}
    static class Secretive implements Hidden {}
    static class Parent { int own = 7; static int shared = 8; boolean flag; Parent() { own++; } private int answer() { return 9; } }
    static class Child extends Parent { static int own; int shared; int answer() { return 10; } }
    static class Element { static { System.out.println("Element is initialized"); } }
    static class Careless { static { flushTinyNumbers(); } }
    static class Late {}
    static class Later {}
    static class Latest {}

    static double smallest = Double.MIN_NORMAL;

    static int six() { return 6; }
    static void say(Object what) { System.out.println(what); }
    static void fail(String message) { throw new IllegalStateException(message); }
    static int recover() { try { return Integer.parseInt("x"); } catch (NumberFormatException e) { return 11; } }
    static int useNative() { return new java.io.File("/").exists() ? 12 : 0; }
    static int collect() { System.gc(); return 13; }
    static boolean keepsTinyNumbers() { return Double.doubleToRawLongBits(smallest / 2) != 0; }

    static native void callWhilePending();
    static native void lookUpMembers(Object overridden, Object implemented, Object secretive, Object child);
    static native void makeMistakes(Object[] grid);
    static native void register();
    static native int registered();
    static native void changeFloatMode();
    static native void flushTinyNumbers();
    static native void invocationInterface();

    public static void main(String[] args) {
        System.load(args[0]);
        callWhilePending();
        lookUpMembers(new Overridden(), new Implemented(), new Secretive(), new Child());
        makeMistakes(new int[2][1][1]);
        register();
        changeFloatMode();
        new Careless();
        say("after an initializer: " + keepsTinyNumbers());
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> say(thread.getName() + " left " + e));
        invocationInterface();
        say("done");
    }
}
