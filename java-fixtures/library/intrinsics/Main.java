import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.*;

/** Methods that have an intrinsic, on the inputs that it takes and on those that it must leave to the JDK. */
public class Main {
    static final String[] TEXTS = {"", "a", "abcabc", "bc", "caf\u00e9", "\u00ff\u0000", "\u4e16\u754c a", "\ud83d\ude00", "f5a5a608", null};
    static final int[] INTS = {Integer.MIN_VALUE, -1, 0, 1, 2, 5, 6, 7, 'c', 0xe9, 0x4e16, Integer.MAX_VALUE};
    static final long[] LONGS = {Long.MIN_VALUE, -1, 0, 3, 1L << 40, Long.MAX_VALUE};
    static final double[] DOUBLES = {Double.NaN, Double.NEGATIVE_INFINITY, -2.5, -1, -0.0, 0, 0.5, 1, 3.5, Double.POSITIVE_INFINITY};
    static final Map<String, Integer> DIGESTS = new TreeMap<>();

    static void note(String name, Callable<Object> call) {
        String outcome;
        try {
            outcome = Arrays.deepToString(new Object[] {call.call()});
        } catch (IndexOutOfBoundsException e) {
            // JDKs differ in which subclass they throw.
            outcome = "out of bounds";
        } catch (Exception e) {
            outcome = e.getClass().getName();
        }
        int digest = DIGESTS.getOrDefault(name, 0);
        for (char c : outcome.toCharArray()) digest = digest * 33 + c;
        DIGESTS.put(name, digest);
    }

    public static void main(String[] args) {
        for (String s : TEXTS) strings(s);
        for (int i : INTS) for (int j : INTS) arrays(i, j);
        numbers();
        objects();
        DIGESTS.forEach((name, digest) -> System.out.println(name + " " + digest));
    }

    static void strings(String s) {
        note("length", () -> s.length());
        note("hashCode", () -> List.of(new String(s).hashCode(), s.hashCode(), s.hashCode()));
        note("coding", () -> new Object[] {s.toCharArray(), s.getBytes(StandardCharsets.UTF_8), s.getBytes(StandardCharsets.US_ASCII)});
        note("decoding", () -> new String(s.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8) + new String(s.toCharArray()));
        for (String t : TEXTS) {
            note("equals", () -> List.of(s.equals(t), s.equals(new StringBuilder(s)), s.equals(new String(s))));
            note("compareTo", () -> s.compareTo(t));
            note("affixes", () -> List.of(s.startsWith(t), s.endsWith(t), s.indexOf(t)));
            note("append", () -> new StringBuilder(2).append(s).append(t).append('x').append('\u4e16').append(s).append(-7));
            for (int i : INTS) note("indexOf text", () -> s.indexOf(t, i));
        }
        for (int i : INTS) {
            note("charAt", () -> s.charAt(i));
            note("indexOf", () -> List.of(s.indexOf(i), s.lastIndexOf(i), s.indexOf('c', i)));
            note("append number", () -> new StringBuilder(s).append(i).append((long) i * i).append((char) i));
        }
    }

    static void arrays(int i, int j) {
        Object[] sources = {new byte[] {1, 2, 3, 4, 5, 6}, new long[] {1, 2, 3, 4, 5, 6}, new String[] {"a", "b", null, "d", "e", "f"}, new Object[] {"a", 1, "c", 2, "e", 3}, "no array"};
        for (Object from : sources)
            for (Object to : sources) {
                note("arraycopy", () -> {
                    System.arraycopy(from, i, to, 1, j);
                    return null;
                });
                note("arraycopy", () -> to);
            }
        int[] ints = {1, 2, 3, 4, 5, 6};
        note("fill", () -> {
            Arrays.fill(ints, i, j, 9);
            return ints;
        });
        note("compare", () -> Arrays.mismatch(ints, 1, 5, new int[] {2, 3, 9, 9, 5, 6}, i, j));
        note("hash", () -> List.of(Arrays.hashCode(new byte[] {(byte) i, (byte) j}), Arrays.hashCode(new char[] {(char) i}), Arrays.equals(new int[] {i}, new int[] {j})));
        note("checkIndex", () -> Objects.checkIndex(i, j));
        note("exact", () -> Math.addExact(i, j));
        note("exact", () -> Math.multiplyExact(i, j));
        note("exact", () -> Math.subtractExact(i, j));
        note("constant divisors", () -> List.of(i / 2, i / 3, i / 7, i % 7, i / 1024, i % 1024, i / Integer.MAX_VALUE, i % 1_000_000_007, i / -3));
        if (i < -1 || i > 1_000 || j < -1 || j > 1_000) return;
        note("copyOf", () -> new Object[] {Arrays.copyOf(ints, j), Arrays.copyOf(new String[] {"a", "b"}, j).getClass()});
        note("copyOfRange", () -> new Object[] {Arrays.copyOfRange(ints, i, j), Arrays.copyOfRange(new String[] {"a", "b"}, i, j)});
        note("newInstance", () -> Array.getLength(Array.newInstance(i > 0 ? String.class : i == 0 ? int.class : void.class, j)));
    }

    static void numbers() {
        for (int i : INTS) note("int bits", () -> List.of(Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i), Integer.reverseBytes(i), Math.abs(i)));
        for (int i = -130; i < 130; i++) {
            int small = i;
            note("boxing", () -> List.of((Integer) small, (Integer) small == (Integer) small, (Long) (long) small == (Long) (long) small));
        }
        for (long x : LONGS) {
            note("long bits", () -> List.of(Long.bitCount(x), Long.numberOfLeadingZeros(x), Long.numberOfTrailingZeros(x), Long.reverseBytes(x)));
            note("NaN bits", () -> List.of(Double.doubleToLongBits(Double.longBitsToDouble(x)), Float.floatToIntBits(Float.intBitsToFloat((int) x))));
            for (long y : LONGS) note("long pairs", () -> List.of(Math.multiplyHigh(x, y), Math.min(x, y), Math.max(x, y)));
        }
        for (double x : DOUBLES) {
            note("rounding", () -> List.of(Math.floor(x), Math.ceil(x), Math.rint(x), Math.abs(x), Math.sqrt(x), Math.fma(x, x, 0.1)));
            note("functions", () -> new float[] {(float) Math.sin(x), (float) Math.cos(x), (float) Math.tan(x), (float) Math.exp(x), (float) Math.log(x), (float) Math.log10(x)});
            for (double y : DOUBLES) note("pow", () -> (float) Math.pow(x, y));
        }
    }

    static void objects() {
        Class<?>[] classes = {Object.class, Runnable.class, String.class, int.class, int[].class, Object[].class, String[].class, null};
        for (Class<?> c : classes) {
            note("class", () -> Arrays.asList(c.getSuperclass(), c.isArray(), c.isInterface(), c.isPrimitive()));
            for (Class<?> d : classes) note("isAssignableFrom", () -> c.isAssignableFrom(d));
            for (Object o : new Object[] {null, "", new String[0], new int[0]}) {
                note("isInstance", () -> c.isInstance(o));
                note("cast", () -> c.cast(o));
            }
        }
        note("clone", () -> new Object[] {TEXTS.clone(), LONGS.clone(), new byte[100_000].clone().length});
        AtomicLong wide = new AtomicLong(Long.MAX_VALUE);
        AtomicInteger narrow = new AtomicInteger(-1);
        AtomicReferenceArray<String> texts = new AtomicReferenceArray<>(2);
        note("atomics", () -> Arrays.asList(wide.getAndAdd(2), wide.compareAndSet(0, 1), wide.getAndSet(5), wide.get(), narrow.incrementAndGet(), narrow.compareAndSet(0, 9), narrow.getAndSet(1), texts.getAndSet(1, "a"), texts.compareAndSet(1, "a", "b"), texts));
    }
}
