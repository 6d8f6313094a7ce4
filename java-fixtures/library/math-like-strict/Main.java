import java.util.*;
import java.util.function.*;

/** On HotSpot these functions of `Math` give the bits that `StrictMath` does, and programs print those. */
public class Main {
    static final double[] EDGES = {Double.NaN, 0, Double.MIN_VALUE, 1e-300, 1e-17, 2e-17, 0x1p-55, 0x1p-54, 0x1p-28, 0x1p-27, 0.49999999999999994, 0.5, 0.975, 1, 1.5, 2.5, 22, 709.9,
        0x1p52 - 0.5, 0x1p52 + 1, 0x1p63, 0x1p66, 1e300, Double.POSITIVE_INFINITY};
    static final long[] LONGS = {Long.MIN_VALUE, Integer.MIN_VALUE, -7, -1, 0, 1, 10, Integer.MAX_VALUE, Long.MAX_VALUE};
    static final List<Double> INPUTS = new ArrayList<>();

    public static void main(String[] args) {
        Random random = new Random(1);
        for (double edge : EDGES) INPUTS.addAll(List.of(edge, -edge));
        List<Double> edges = List.copyOf(INPUTS);
        for (int i = Integer.getInteger("count", 1000); i > 0; i--)
            INPUTS.addAll(List.of(random.nextGaussian(), Math.scalb(random.nextGaussian(), random.nextInt(140) - 70)));
        compare("asin", Math::asin, StrictMath::asin);
        compare("acos", Math::acos, StrictMath::acos);
        compare("atan", Math::atan, StrictMath::atan);
        compare("expm1", Math::expm1, StrictMath::expm1);
        for (double x : List.of(-3.7, 0.3, -0.0, Double.NEGATIVE_INFINITY)) compare("atan2 by " + x, y -> Math.atan2(y, x), y -> StrictMath.atan2(y, x));
        // From JDK 25 on, HotSpot has routines of its own for these two.
        int ulps = Runtime.version().feature() < 25 ? 0 : 3;
        compare("tanh", Math::tanh, StrictMath::tanh, ulps);
        compare("cbrt", Math::cbrt, StrictMath::cbrt, ulps / 3);
        for (double x : INPUTS) Outcomes.note("round", () -> Math.round(x));
        for (double x : edges)
            for (double y : edges) Outcomes.note("min, max and abs", () -> List.of(Math.min(x, y), Math.max(x, y), Math.abs((float) x)));
        for (long x : LONGS)
            for (long y : LONGS) {
                Outcomes.note("unsigned long", () -> List.of(Long.divideUnsigned(x, y), Long.remainderUnsigned(x, y), Long.reverse(x)));
                Outcomes.note("unsigned int", () -> List.of(Integer.divideUnsigned((int) x, (int) y), Integer.remainderUnsigned((int) x, (int) y), Integer.reverse((int) x)));
            }
        Outcomes.print();
    }

    static void compare(String name, DoubleUnaryOperator quick, DoubleUnaryOperator strict) {
        compare(name, quick, strict, 0);
    }

    static void compare(String name, DoubleUnaryOperator quick, DoubleUnaryOperator strict, int ulps) {
        DoublePredicate differs = x -> Math.abs(Double.doubleToLongBits(quick.applyAsDouble(x)) - Double.doubleToLongBits(strict.applyAsDouble(x)) + 0.0) > ulps;
        System.out.println(name + " differs at " + INPUTS.stream().filter(differs::test).limit(5).toList());
    }
}
