import java.util.function.IntUnaryOperator;

public class Doubler implements IntUnaryOperator {
    static final int[] FACTOR = {2};

    static int factor() { return FACTOR[0]; }

    public int applyAsInt(int n) { return n * factor(); }
}
