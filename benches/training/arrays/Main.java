import java.math.BigInteger;
import java.util.*;

/** The class library's own loops over arrays: sorting, searching, bit sets, big numbers and generators. */
public class Main {
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        long total = 0;
        for (int round = 0; round < 5; round++) {
            int[] ints = random.ints(30_000, 0, 1 << 17).toArray();
            long[] longs = random.longs(10_000).toArray();
            double[] doubles = random.doubles(10_000).toArray();
            char[] letters = Arrays.toString(ints).toCharArray();
            Arrays.sort(ints);
            Arrays.sort(longs);
            Arrays.sort(doubles);
            Arrays.sort(letters);
            BitSet seen = new BitSet(), other = BitSet.valueOf(longs);
            for (int i = 0; i < 20_000; i++) seen.set(Math.abs(Arrays.binarySearch(ints, i * 5)));
            for (int i = 0; i < 20; i++) other.xor(seen);
            for (int at = other.nextSetBit(0); at >= 0 && at < 99_999; at = other.nextSetBit(at + 1)) total += at;
            Arrays.parallelPrefix(longs, 0, 15, Long::sum);
            total += Arrays.hashCode(longs) + Arrays.hashCode(doubles) + other.cardinality();
            BigInteger big = BigInteger.probablePrime(200, new Random(round)).pow(60);
            total += big.sqrt().toString().length() + big.gcd(big.add(BigInteger.TEN).shiftRight(7)).bitCount();
        }
        System.out.println(total != 0);
    }
}
