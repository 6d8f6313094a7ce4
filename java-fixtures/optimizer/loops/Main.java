import java.util.Arrays;

/** What is moved out of a loop, or not read again, must be what the loop would have read. */
public class Main {
    static class Small { int value = 1; }
    static class Large { long a, b, c, d, e, f; int[] values = {5}; }

    static int sometimes(Small small, int[] array, int turns, boolean reads) {
        int sum = 0;
        for (int i = 0; i < turns; i++) if (reads) sum += small.value + array[2] + array.length;
        return sum;
    }

    static int afterTest(Object object, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) sum += object instanceof Large large ? large.values[0] : 1;
        return sum;
    }

    static int afterCast(Object object, int from) {
        int sum = 0;
        for (int i = 0; i < 8; i++) if (i >= from) sum += ((Large) object).values[0];
        return sum;
    }

    static int aliased(Small one, Small other, int[] left, int[] right, char[] letters) {
        int sum = 0;
        for (int i = 0; i < 4; i++) {
            sum += one.value + left[0] + letters[0];
            other.value++;
            right[0] += i;
            letters[0] = (char) (sum * 4099);
            sum += one.value + left[0] + letters[0];
        }
        return sum;
    }

    static long rotate(int turns) {
        long a = 1, b = 2, c = 3;
        Object x = "x", y = "yy";
        double p = 0.5, q = 4;
        for (int i = 0; i < turns; i++) {
            long t = a; a = b; b = c; c = t;
            Object o = x; x = y; y = o;
            double r = p; p = q; q = r;
        }
        return a * 1000 + b * 100 + c * 10 + x.toString().length() + (long) (p * 10_000);
    }

    static double many(int a, long b, Object c, double d, float e, String f, int g, Object h, int depth) {
        return depth == 0 ? a + b + d + e + f.length() + g + (c == h ? 1 : 0) : many(g, a, h, e, (float) d, f + "", 7, c, depth - 1);
    }

    static int stoppedAt(int[] array) {
        int i = 0, sum = 0;
        try {
            for (;; i++) sum += array[i] = array[i] + 1;
        } catch (ArrayIndexOutOfBoundsException e) {
            return i * 1000 + sum % 1000;
        }
    }

    public static void main(String[] args) {
        Small small = new Small();
        Large large = new Large();
        int[] three = new int[3];
        Hot.warm(i -> { sometimes(small, three, 4, true); afterTest(large, 4); afterCast(large, 0); });
        int[] total = {0};
        Hot.warm(i -> total[0] += sometimes(null, null, 4, false) + sometimes(small, new int[0], 0, true) + afterTest(small, 3) + afterCast(small, 8));
        System.out.println(total[0]);
        System.out.println(Hot.thrownBy(() -> sometimes(small, new int[2], 4, true)));
        System.out.println(Hot.thrownBy(() -> afterCast("text", 7)).replaceAll(" \\(.*\\)", ""));

        long sum = 0;
        for (int i = 0; i < Hot.TURNS; i++) {
            Small one = new Small();
            int[] left = {i};
            sum += aliased(one, i % 2 == 0 ? one : new Small(), left, i % 3 == 0 ? left : new int[1], new char[1]);
            sum += rotate(i % 7) + (long) many(i, 2, small, 0.5, 1.5f, "abc", 3, i % 2 == 0 ? small : null, i % 4);
            if (i % 10 == 0) sum += stoppedAt(three);
        }
        System.out.println(sum + " " + Arrays.toString(three));

        // The code is entered in the innermost of these, with the others under way.
        outer:
        for (int i = 0; i < 6; i++)
            for (int j = i; j < 8; j++) {
                int k = 0;
                do {
                    if (k == 9000 && j == 6) continue outer;
                    switch (k % 5) { case 0 -> sum += i; case 3 -> sum ^= j; default -> sum += k; }
                } while (++k < 10_000);
            }
        System.out.println(sum);
    }
}
