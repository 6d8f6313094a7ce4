/** An operation gives the same on constants, which inlining folds, as on variables. */
public class Main {
    static long ints(int a, int b) {
        long sum = a + b;
        sum = sum * 31 + (a - b) + (a * b) + (b - a) * 3;
        sum = sum * 31 + (a & b) + (a | b) * 3 + (a ^ b) * 5 + -a;
        return sum * 31 + (a << b) + (a >> b) * 3L + (a >>> b) * 5L + Math.min(a, b) + Math.max(a, b) * 7L;
    }

    static long longs(long a, long b) {
        long sum = (a + b) * 31 + (a - b) + (a * b) + (a & b) + (a | b) * 3 + (a ^ b) * 5 - a;
        return sum * 31 + (a << b) + (a >> b) * 3 + (a >>> b) * 5 + (int) a + ((int) b == 0 ? 1 : 2);
    }

    static long quotients(int a, int b, long c) { return a / b + a % b * 3 + a / 7 + a % 10 + c / b + c % b; }
    static long narrowed(int a) { return (byte) a + (char) a * 3L + (short) a * 5L + (long) (double) a; }
    static int order(long a, long b) { return (a < b ? 1 : 0) + (a >= b ? 2 : 0) + (a == b ? 4 : 0) + ((int) a > (int) b ? 8 : 0) + ((int) a <= (int) b ? 16 : 0); }
    static int order(double a, double b) { return (a < b ? 1 : 0) + (a >= b ? 2 : 0) + (a == b ? 4 : 0) + (a > b ? 8 : 0) + (!(a <= b) ? 16 : 0); }
    static long bits(double a, float b) { return Double.doubleToRawLongBits(Double.longBitsToDouble(Double.doubleToRawLongBits(a) + 1) * 2) + Float.floatToRawIntBits(b); }

    static class Cell { long big; double precise; float ratio; }
    static long stored(Cell cell, long big, double precise, float ratio) {
        cell.big = big;
        cell.precise = precise;
        cell.ratio = ratio;
        return cell.big;
    }

    static long first(int i) { return ints(Integer.MIN_VALUE, -1) + ints(-77, 33) + ints(i, 0) + ints(1, i) + ints(i, -1); }
    static long second(int i) { return longs(Long.MIN_VALUE, -1) + longs(-77, 65) + longs(i, 1L << 32) + longs(1L << 40, i) + longs(i, 0); }
    static long third(int i) { return quotients(Integer.MIN_VALUE, -1, Long.MIN_VALUE) + quotients(-i, 1, i) + quotients(-99, 8, i) + narrowed(-40_000) + narrowed(i * 99); }
    static long fourth(int i) { return order(1L << 32, 0) + order(i, 1L << 32) * 3 + order(5, i) * 5 + order(Double.NaN, 0) * 7 + order(i, Double.NaN) * 11 + order(-0.0, 0.0) * 13; }

    public static void main(String[] args) {
        Cell cell = new Cell();
        long[] sums = new long[5];
        for (int i = 0; i < Hot.TURNS; i++) {
            sums[0] += first(i);
            sums[1] += second(i);
            sums[2] += third(i);
            sums[3] += fourth(i);
            sums[4] += bits(i, -1.5f) + stored(cell, 0x8000_0000L, Double.MIN_VALUE, -2f);
        }
        System.out.println(java.util.Arrays.toString(sums) + " " + cell.big + " " + cell.precise + " " + cell.ratio);
        System.out.println(Hot.thrownBy(() -> quotients(1, 0, 1)));
    }
}
