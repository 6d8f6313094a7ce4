// Drives probe.c, whose library is the first argument. The test compares the output with HotSpot's.
import java.nio.ByteBuffer;
import java.util.Arrays;

public class Main {
    static class Base {
        Object object;
        static Object OBJECT;
        boolean z; static boolean Z;
        byte b; static byte B;
        char c; static char C;
        short s; static short S;
        int i; static int I;
        long j; static long J;
        float f; static float F;
        double d; static double D;

        Base() {}
        Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, int i9, long j10) {
            takeMany(z, b, c, s, i, j, f, d, o, f1, d2, f3, d4, f5, d6, f7, d8, i9, j10);
        }
        void takeMany(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, int i9, long j10) {
            Main.takeMany(z, b, c, s, i, j, f, d, o, f1, d2, f3, d4, f5, d6, f7, d8, i9, j10);
        }
        boolean own(boolean v) { return v; }
        byte own(byte v) { return v; }
        char own(char v) { return v; }
        short own(short v) { return v; }
        int own(int v) { return v; }
        long own(long v) { return v; }
        float own(float v) { return v; }
        double own(double v) { return v; }
        static boolean shared(boolean v) { return v; }
        static byte shared(byte v) { return v; }
        static char shared(char v) { return v; }
        static short shared(short v) { return v; }
        static int shared(int v) { return v; }
        static long shared(long v) { return v; }
        static float shared(float v) { return v; }
        static double shared(double v) { return v; }
        @Override public String toString() { return "base"; }
    }

    static class Derived extends Base implements Runnable {
        @Override boolean own(boolean v) { return !v; }
        @Override byte own(byte v) { return (byte) (v + 1); }
        @Override char own(char v) { return (char) (v + 1); }
        @Override short own(short v) { return (short) (v + 1); }
        @Override int own(int v) { return v + 1; }
        @Override long own(long v) { return v * 2; }
        @Override float own(float v) { return v + 1; }
        @Override double own(double v) { return v + 1; }
        @Override public String toString() { return "derived"; }
        @Override public void run() { say("run"); }
    }

    static class Lazy { static { say("FindClass initializes"); } }
    static class Defined {}
    static class Registered { static native int triple(int value); }

    static native boolean echo(boolean value);
    static native byte echo(byte value);
    static native char echo(char value);
    static native short echo(short value);
    static native int echo(int value);
    static native long echo(long value);
    static native float echo(float value);
    static native double echo(double value);
    static native void probe(Base object, boolean value);
    static native void probe(Base object, byte value);
    static native void probe(Base object, char value);
    static native void probe(Base object, short value);
    static native void probe(Base object, int value);
    static native void probe(Base object, long value);
    static native void probe(Base object, float value);
    static native void probe(Base object, double value);
    static native void many(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
            float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, int i9, long j10);
    static native void passMany();
    static native void classes(byte[] file);
    static native void objects(Derived derived);
    static native String strings(String text);
    static native void references();
    static native int exceptions(Throwable given);
    static native void monitors(Object lock);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);
    static native void register(Class<?> holder, boolean on);
    static native void threads();
    static native void newer(Thread thread, String text);

    static Thread visitor;

    static void say(Object object) { System.out.println(object); }
    static void collect() { System.gc(); }
    static void fail() { throw new ArithmeticException("from Java"); }

    static void takeMany(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
            float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, int i9, long j10) {
        say(Arrays.asList(z, b, c, s, i, j, f, d, o, f1, d2, f3, d4, f5, d6, f7, d8, i9, j10));
    }

    static void visit(int before) {
        visitor = Thread.currentThread();
        collect();
        say(before + " " + visitor.getName() + " " + visitor.isDaemon() + " " + visitor.getThreadGroup().getName());
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | LinkageError e) {
            say(e);
        }
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        Derived derived = new Derived();
        probe(derived, echo(true));
        probe(derived, echo((byte) -3));
        probe(derived, echo('\uffee'));
        probe(derived, echo((short) -300));
        probe(derived, echo(-70000));
        probe(derived, echo(-(1L << 40)));
        probe(derived, echo(1.5f));
        probe(derived, echo(-2.25));
        say(Arrays.asList(Base.Z, Base.B, (int) Base.C, Base.S, Base.I, Base.J, Base.F, Base.D));
        many(true, (byte) -2, 'c', (short) -4, 5, 1L << 40, 7.5f, 8.25, "object", 1, 2, 3, 4, 5, 6, 7, 8, -9, -10);
        passMany();
        classes(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(Main.class.getResource("Main$Defined.class").toURI())));
        objects(derived);
        String text = "a\0\u00e9\u20ac\ud83d\ude00\ud800";
        say(strings(text).equals(text));
        references();
        attempt(() -> say(exceptions(new UnsupportedOperationException("given"))));
        monitors(new Object());
        ByteBuffer buffer = buffers(ByteBuffer.allocateDirect(5).put(0, (byte) 9), ByteBuffer.allocate(5));
        say(buffer.capacity() + " " + buffer.get(0) + " " + buffer.get(1));
        for (boolean on : new boolean[] {true, false}) {
            register(Registered.class, on);
            attempt(() -> say(Registered.triple(5)));
        }
        threads();
        say("alive after detaching: " + visitor.isAlive());
        newer(Thread.currentThread(), text);
        attempt(() -> System.load(args[0] + ".missing"));
        say("done");
    }
}
