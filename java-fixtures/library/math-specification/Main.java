// What Math promises of the functions that a VM may compute in its own way. Each line counts the broken promises.
import java.math.BigInteger;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

public class Main {
    // Each is very near a multiple of pi/2, so reducing it takes many bits of pi.
    static final double[] HARD_ANGLES = {
        0x1.6c6cbc45dc8dep5, 0x1.23d98d86bd573p19, 0x1.f9176b4f05ea4p24, 0x1.3c512f9f5a251p25,
        0x1.b951f1572eba5p26, 0x1.b951f1572eba5p27, 0x1.b951f1572eba5p28, 0x1.898ac3ec1cac8p40,
        0x1.44630cc2cad9dp50, 0x1.782b7a20df6d4p68, 0x1.c3dc1a597f202p97, 0x1.b6ae968f21762p205,
        0x1.764616a11639bp502, 0x1.6ac5b262ca1ffp853, 0x1.0fe7a706a83b8p1015, 0x1.6ac5b262ca1ffp849,
    };
    static final double[] SPECIAL = {
        0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, -Double.MIN_VALUE,
        Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 2.5, 0x1p53, 1 - 0x1p53, 709.8, -745.1,
        Double.longBitsToDouble(0x7ff0000000000001L),
    };

    // Both are within one ulp of the exact result, so they are equal or neighbours. A zero, NaN or infinity is exact.
    static int miss(double actual, double strict) {
        if (Double.compare(actual, strict) == 0) return 0;
        return strict != 0 && Double.isFinite(strict) && (actual == Math.nextUp(strict) || actual == Math.nextDown(strict)) ? 0 : 1;
    }

    static void accuracy(String name, DoubleUnaryOperator actual, DoubleUnaryOperator strict) {
        int misses = 0;
        for (double[] values : new double[][] {HARD_ANGLES, SPECIAL}) {
            for (double x : values) {
                misses += miss(actual.applyAsDouble(x), strict.applyAsDouble(x)) + miss(actual.applyAsDouble(-x), strict.applyAsDouble(-x));
            }
        }
        Random random = new Random(1);
        for (int exponent = -1074; exponent <= 1023; exponent++) {
            double x = Math.scalb(1 + random.nextDouble(), exponent);
            misses += miss(actual.applyAsDouble(x), strict.applyAsDouble(x));
        }
        System.out.println(name + " accuracy " + misses);
    }

    // The function rises around each of the points.
    static void monotonicity(String name, DoubleUnaryOperator function, double... points) {
        int misses = 0;
        for (double point : points) {
            for (double x = point - 100 * Math.ulp(point); x < point + 100 * Math.ulp(point); x = Math.nextUp(x)) {
                if (function.applyAsDouble(x) > function.applyAsDouble(Math.nextUp(x))) misses++;
            }
        }
        System.out.println(name + " monotonicity " + misses);
    }

    static void specialPairs(String name, DoubleBinaryOperator actual, DoubleBinaryOperator strict) {
        int misses = 0;
        for (double x : SPECIAL) for (double y : SPECIAL) misses += miss(actual.applyAsDouble(x, y), strict.applyAsDouble(x, y));
        System.out.println(name + " special " + misses);
    }

    static void exactResults() {
        int powers = 0, logarithms = 0, roots = 0;
        for (int base = -40; base <= 40; base++) {
            for (int exponent = 0; exponent < 60; exponent++) {
                BigInteger exact = BigInteger.valueOf(base).pow(exponent);
                if (exact.bitLength() - exact.getLowestSetBit() <= 53 && Math.pow(base, exponent) != exact.doubleValue()) powers++;
            }
        }
        for (int n = -1074; n <= 1023; n++) if (Math.pow(2, n) != Math.scalb(1.0, n)) powers++;
        for (int n = -307; n <= 308; n++) if (Math.log10(Double.parseDouble("1e" + n)) != n) logarithms++;
        for (int n = 0; n < 10_000; n++) if (Math.pow(n, 0.5) != Math.sqrt(n) || Math.cbrt((double) n * n * n) != n) roots++;
        System.out.println("exact " + powers + " " + logarithms + " " + roots);
        System.out.println(Math.exp(0) + " " + Math.cos(0) + " " + Math.log(1) + " " + Math.log(Math.E) + " " + Math.sin(Math.PI / 2));
        System.out.println(Math.ceil(-0.5) + " " + Math.floor(-0.0) + " " + Math.rint(-0.5) + " " + Math.rint(2.5) + " " + Math.abs(-0.0));
        System.out.println(Math.fma(0.1, 10, -1) + " " + Math.fma(-0.0, 1, -0.0) + " " + Math.fma(Double.MAX_VALUE, 2, -Double.MAX_VALUE));
    }

    public static void main(String[] args) {
        accuracy("sin", x -> Math.sin(x), StrictMath::sin);
        accuracy("cos", x -> Math.cos(x), StrictMath::cos);
        accuracy("tan", x -> Math.tan(x), StrictMath::tan);
        accuracy("exp", x -> Math.exp(x), StrictMath::exp);
        accuracy("log", x -> Math.log(x), StrictMath::log);
        specialPairs("pow", (x, y) -> Math.pow(x, y), StrictMath::pow);
        monotonicity("sin", x -> Math.sin(x), 0x1p-26, 0.126, 0.855469);
        monotonicity("cos", x -> -Math.cos(x), 0x1p-27, 0.855469, 2.426265, 1e8);
        monotonicity("tan", x -> Math.tan(x), 0.0608, 0.787, 25, 1e8);
        monotonicity("exp", x -> Math.exp(x), 0x1p-54, 1, -708.4, 709);
        monotonicity("log", x -> Math.log(x), 0.9375, 1, 1.0647, Double.MIN_NORMAL);
        monotonicity("log10", x -> Math.log10(x), 1, 10, 1e22);
        monotonicity("pow", y -> Math.pow(1.5, y), 0.5, 1, 2);
        exactResults();
    }
}
