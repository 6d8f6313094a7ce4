import java.util.*;
import org.apache.commons.math3.geometry.euclidean.threed.*;
import org.apache.commons.math3.ml.clustering.*;
import org.apache.commons.math3.primes.Primes;
import org.apache.commons.math3.random.*;
import org.apache.commons.math3.stat.descriptive.*;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.apache.commons.math3.util.*;

/** Generators of random numbers, moments, clusters, vectors and primes. */
public class Main {
    public static void main(String[] args) {
        double total = 0;
        for (RandomGenerator random : List.of(new MersenneTwister(1), new Well19937c(1), new ISAACRandom(1), new Well512a(1))) {
            DescriptiveStatistics values = new DescriptiveStatistics();
            SimpleRegression line = new SimpleRegression();
            List<DoublePoint> points = new ArrayList<>();
            Vector3D position = Vector3D.PLUS_I;
            for (int i = 0; i < 30_000; i++) {
                double value = random.nextGaussian();
                values.addValue(value);
                line.addData(i, FastMath.exp(value));
                position = position.add(Vector3D.PLUS_K.crossProduct(position).scalarMultiply(value)).normalize();
                if (i % 30 == 0) points.add(new DoublePoint(new double[] {value, random.nextDouble(), position.getX()}));
                if (i % 8 == 0) total += Primes.primeFactors(random.nextInt(1 << 20) + 2).size() + ArithmeticUtils.gcd(random.nextLong() >> 9, i);
            }
            total += values.getPercentile(90) + values.getKurtosis() + values.getVariance() + line.getSlope();
            total += new KMeansPlusPlusClusterer<DoublePoint>(6, 10).cluster(points).size();
        }
        System.out.println(total > 0);
    }
}
