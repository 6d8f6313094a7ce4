// Accesses that need no conversion, and beside them those that convert or fail.
import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.Arrays;

public class Main {
    boolean z; byte b; char c; short s; int i; long j; float f; double d; CharSequence text;
    final int fixed = Integer.parseInt("3");
    static long shared;
    static String label;

    static VarHandle field(String name, Class<?> type) throws Exception { return MethodHandles.lookup().findVarHandle(Main.class, name, type); }
    static void say(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static void attempt(Runnable action) {
        try {
            action.run();
            say("no exception");
        } catch (RuntimeException e) {
            say(e.getClass());
        }
    }

    /** One site that meets many classes of handle. */
    static int readInt(VarHandle handle, Object holder) { return (int) handle.get(holder); }

    public static void main(String[] args) throws Exception {
        Main m = new Main();
        VarHandle z = field("z", boolean.class), b = field("b", byte.class), c = field("c", char.class), s = field("s", short.class);
        VarHandle i = field("i", int.class), j = field("j", long.class), f = field("f", float.class), d = field("d", double.class);
        VarHandle text = field("text", CharSequence.class), fixed = field("fixed", int.class);

        say(z.compareAndSet(m, false, true), z.compareAndSet(m, false, true), (boolean) z.getAndSet(m, false), m.z);
        b.setVolatile(m, (byte) -2);
        c.setRelease(m, '\uffff');
        s.setOpaque(m, (short) -3);
        say((byte) b.get(m), (byte) b.compareAndExchange(m, (byte) -2, (byte) -4), (byte) b.getAndAdd(m, (byte) 1), m.b);
        say((int) (char) c.getAcquire(m), (short) s.getAndSet(m, (short) 1), m.s);
        say((int) i.getAndAdd(m, -5), (int) i.getAndBitwiseAnd(m, 12), (int) i.getAndBitwiseOr(m, 3), (int) i.getAndBitwiseXor(m, 1), m.i);
        j.getAndAdd(m, 1L << 40);
        say((long) j.compareAndExchangeAcquire(m, 0L, 1L), j.compareAndSet(m, 1L << 40, -1L), (long) j.getVolatile(m));
        say(f.compareAndSet(m, -0f, 1f), f.compareAndSet(m, 0f, Float.NaN), f.compareAndSet(m, Float.NaN, 2f), (float) f.getAndAdd(m, 1f), m.f);
        d.set(m, -1.5);
        say((double) d.getAndSet(m, 2.5), (double) d.get(m));
        say(text.compareAndSet(m, null, "a"), (CharSequence) text.compareAndExchange(m, "b", "c"), (String) text.getAndSet(m, "d"), text.get(m));

        VarHandle shared = MethodHandles.lookup().findStaticVarHandle(Main.class, "shared", long.class);
        VarHandle label = MethodHandles.lookup().findStaticVarHandle(Main.class, "label", String.class);
        label.set("label");
        say((long) shared.getAndAdd(2L), (long) shared.get(), (String) label.getAndSet((String) null), Main.label);

        VarHandle longs = MethodHandles.arrayElementVarHandle(long[].class), objects = MethodHandles.arrayElementVarHandle(Object[].class);
        long[] numbers = new long[2];
        String[] strings = new String[2];
        longs.setVolatile(numbers, 1, 7L);
        say(longs.compareAndSet(numbers, 0, 0L, 6L), objects.compareAndSet(strings, 1, null, "x"), (String) objects.get(strings, 1), numbers);

        byte[] bytes = new byte[9];
        VarHandle big = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        VarHandle little = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
        VarHandle shorts = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
        big.set(bytes, 1, 0x81020304050607f8L);
        shorts.set(bytes, 3, (short) -2);
        say(bytes, (int) little.get(bytes, 5), (short) shorts.get(bytes, 1), (long) big.get(bytes, 0));

        // Conversions.
        j.set(m, 5);
        i.set(m, (Object) 6);
        say((long) i.get(m), j.get(m), readInt(i, m), readInt(b, m), readInt(fixed, m), readInt(i, m));

        attempt(() -> i.set((Main) null, 1));
        attempt(() -> readInt(i, "not a Main"));
        attempt(() -> readInt(j, m));
        attempt(() -> readInt(null, m));
        attempt(() -> readInt(i.withInvokeExactBehavior(), m));
        attempt(() -> i.set(1));
        attempt(() -> fixed.set(m, 4));
        attempt(() -> text.set(m, (Object) 1));
        attempt(() -> text.compareAndSet(m, (Object) 1, "a"));
        attempt(() -> say((Integer) text.getAndSet(m, "stored before the cast")));
        attempt(() -> longs.set(numbers, 2, 1L));
        attempt(() -> longs.set(numbers, -1, 1L));
        attempt(() -> longs.set((Object) bytes, 0, 1L));
        attempt(() -> objects.set(strings, 0, (Object) 1));
        attempt(() -> objects.set((Object) numbers, 0, "x"));
        attempt(() -> big.set(bytes, 2, 1L));
        say(m.text, m.fixed, numbers, strings);
    }
}
