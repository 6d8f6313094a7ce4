import java.math.BigInteger;
import java.util.*;

/** Odd and even numbers of words, with all bits set so that every carry is taken, and with few set. */
public class Main {
    public static void main(String[] args) {
        List<BigInteger> numbers = new ArrayList<>(List.of(BigInteger.ZERO));
        for (int words : new int[] {1, 2, 3, 4, 7, 21, 64, 81, 130}) {
            BigInteger power = BigInteger.ONE.shiftLeft(32 * words);
            numbers.addAll(List.of(power.subtract(BigInteger.ONE), power.add(BigInteger.ONE).negate(), new BigInteger(1, Outcomes.bytes(4 * words))));
        }
        BigInteger exponent = new BigInteger(1, Outcomes.bytes(5));
        for (BigInteger x : numbers) {
            for (BigInteger y : numbers) {
                Outcomes.note("add", () -> x.add(y));
                Outcomes.note("subtract", () -> x.subtract(y));
                Outcomes.note("multiply", () -> x.multiply(y));
                Outcomes.note("divide", () -> x.divideAndRemainder(y));
                Outcomes.note("modPow", () -> x.modPow(exponent, y.abs()));
            }
            for (int bits : new int[] {0, 1, 5, 31, 32, 33, 95, 200}) Outcomes.note("shift", () -> List.of(x.shiftLeft(bits), x.shiftRight(bits)));
            for (int radix : new int[] {2, 10, 36}) Outcomes.note("parse", () -> new BigInteger(x.toString(radix), radix));
            Outcomes.note("pow", () -> List.of(x.pow(2), x.pow(5)));
            Outcomes.note("modInverse", () -> exponent.modInverse(x.abs()));
        }
        // Past 512 words, the JDK multiplies and reduces in separate steps.
        BigInteger large = new BigInteger(1, Outcomes.bytes(4 * 515)).setBit(0);
        Outcomes.note("large modPow", () -> large.shiftRight(9).modPow(BigInteger.valueOf(11), large));
        Outcomes.note("long by short", () -> large.shiftLeft(300_001).multiply(exponent).add(large));
        Outcomes.print();
    }
}
