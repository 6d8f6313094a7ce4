import java.util.*;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.transform.*;
import org.apache.commons.math3.util.MathArrays;

/** Loops over doubles: matrices, transforms and splines. */
public class Main {
    public static void main(String[] args) {
        Random random = new Random(1);
        double[][] cells = new double[60][];
        Arrays.setAll(cells, row -> random.doubles(60).toArray());
        double[] signal = random.doubles(2048).toArray(), steps = new double[2048];
        Arrays.setAll(steps, i -> i);
        double total = 0;
        for (int round = 0; round < 8; round++) {
            RealMatrix plain = new Array2DRowRealMatrix(cells), square = plain.multiply(plain.transpose());
            total += new BlockRealMatrix(cells).power(3).add(plain).getFrobeniusNorm() + plain.operate(cells[round])[0];
            total += new LUDecomposition(plain).getSolver().getInverse().getTrace() + new QRDecomposition(plain).getQ().getNorm();
            total += new CholeskyDecomposition(square).getDeterminant() + new EigenDecomposition(square).getRealEigenvalue(0);
            total += new SingularValueDecomposition(plain).getConditionNumber();
            total += new FastFourierTransformer(DftNormalization.STANDARD).transform(signal, TransformType.FORWARD)[1].abs();
            total += new SplineInterpolator().interpolate(steps, signal).value(9.5) + MathArrays.convolve(signal, cells[0])[99];
        }
        System.out.println(total > 0);
    }
}
