import java.util.*;
import java.util.concurrent.Callable;

/** Folds many results and exceptions into one line for each name. It uses none of the library's checksums. */
public class Outcomes {
    private static final Map<String, long[]> DIGESTS = new TreeMap<>();

    public static void note(String name, Callable<Object> call) {
        long[] digest = DIGESTS.computeIfAbsent(name, key -> new long[3]);
        int hash;
        try {
            hash = Arrays.deepHashCode(new Object[] {call.call()});
            digest[1]++;
        } catch (Exception e) {
            // JDKs differ in which subclass of this they throw.
            hash = (e instanceof IndexOutOfBoundsException ? "out of bounds" : e.getClass().getName()).hashCode();
            digest[2]++;
        }
        digest[0] = digest[0] * 1_000_003 + hash;
    }

    public static void print() {
        DIGESTS.forEach((name, digest) -> System.out.println(name + ": " + digest[1] + " results, " + digest[2] + " exceptions, " + Long.toHexString(digest[0])));
    }

    /** The same bytes for the same length. */
    public static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0, state = length; i < length; i++) bytes[i] = (byte) ((state = state * 1103515245 + 12345) >>> 16);
        return bytes;
    }
}
