import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** java.lang.reflect.Array and System.arraycopy: conversions, and the order and wording of their checks. */
public class Main {
    public static void main(String[] args) {
        long[] longs = {1, 2};
        show("widen on get", () -> Array.getDouble(new char[] {'a'}, 0));
        show("narrow on get", () -> Array.getInt(longs, 0));
        show("box a byte", () -> Array.get(new byte[] {-1}, 0).getClass() + " " + Array.get(new byte[] {-1}, 0));
        show("widen on set", () -> { Array.set(longs, 0, 'b'); Array.setShort(longs, 1, (short) -3); return Arrays.toString(longs); });
        show("null into long[]", () -> { Array.set(longs, 0, null); return ""; });
        show("text into long[]", () -> { Array.set(longs, 0, "x"); return ""; });
        show("number into String[]", () -> { Array.set(new String[1], 0, 1); return ""; });
        show("out of bounds", () -> Array.get(longs, 2));
        show("primitive from Integer[]", () -> Array.getInt(new Integer[] {1}, 0));
        show("no array", () -> Array.getLength("x"));
        show("negative", () -> Array.newInstance(int.class, 2, -1));
        show("void", () -> Array.newInstance(void.class, 1));
        show("256 dimensions", () -> Array.newInstance(int[].class, new int[255]));
        show("two dimensions", () -> Arrays.deepToString((Object[]) Array.newInstance(int[].class, 2, 1)));

        copy("x", 0, longs, 0, 1);
        copy(longs, 0, "x", 0, 1);
        copy(longs, 0, new int[2], 0, 1);
        copy(new String[1], 0, longs, 0, 1);
        copy(longs, -1, longs, 0, 1);
        copy(new String[1], 0, new String[2], -1, 1);
        copy(longs, 0, longs, 0, -1);
        copy(longs, 1, longs, 0, Integer.MAX_VALUE);
        copy(longs, 0, longs, 1, 2);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        String[] partial = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3);
        System.out.println(Arrays.toString(partial));
    }

    static void copy(Object from, int start, Object to, int at, int count) {
        show("copy", () -> { System.arraycopy(from, start, to, at, count); return "done"; });
    }

    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }
}
