// Random valid methods that use the operand stack as javac never does: values of every type stay on it across stores,
// branches, loops and calls, and are shuffled at will. Prints a checksum for each hundred. -Dmethods=N runs more.
import java.lang.reflect.InvocationTargetException;

public class Main {
    static long sum;
    static int fuel;

    public static void fold(int value) { fold((long) value); }
    public static void fold(float value) { fold(Float.floatToIntBits(value)); }
    public static void fold(double value) { fold(Double.doubleToLongBits(value)); }
    public static void fold(String value) { fold(String.valueOf(value).hashCode()); }
    public static void fold(long value) { sum = Long.rotateLeft(sum, 7) * 31 + value; }

    public static String text(int value) { return text((long) value); }
    public static String text(float value) { return text(Float.floatToIntBits(value)); }
    public static String text(double value) { return text(Double.doubleToLongBits(value)); }
    public static String text(long value) { return "t" + value; }

    /** Zero for good once the fuel is spent, which ends every loop. Now and then it moves all objects. */
    public static int tick() {
        if (--fuel == 20 && (sum & 63) == 0) System.gc();
        return Math.max(fuel, 0) % 3;
    }

    public static void main(String[] args) throws Exception {
        for (int seed = 1; seed <= Integer.getInteger("methods", 500); seed++) {
            byte[] bytes = new Generator(seed).generate();
            Class<?> generated = new ClassLoader() {
                final Class<?> defined = defineClass("T", bytes, 0, bytes.length);
            }.defined;
            // The second run meets instructions that have resolved themselves.
            for (int run = 0; run < 2; run++) {
                fuel = 30;
                try {
                    generated.getMethod("run").invoke(generated.getConstructor().newInstance());
                } catch (InvocationTargetException e) {
                    fold(e.getCause().getClass().getName());
                }
            }
            if (seed % Integer.getInteger("batch", 100) == 0) System.out.println(seed + ": " + sum);
        }
    }
}
