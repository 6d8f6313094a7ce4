import java.util.*;
import java.util.function.IntUnaryOperator;

/** Objects that hot code does without are there, as they would be, when a rare path needs them. */
public class Main {
    static class Fields {
        boolean flag; byte tiny; char letter; short small; int number; long big; float ratio; double precise; Object other;
        public String toString() { return flag + " " + tiny + " " + (int) letter + " " + small + " " + number + " " + big + " " + ratio + " " + precise; }
    }

    record Pair(Object left, Object right) {}

    static final int LAST = Hot.TURNS - 1;
    static int finalized;

    static long everyKind(int i) {
        Fields fields = new Fields();
        fields.tiny = (byte) i;
        fields.letter = (char) -i;
        fields.small = (short) (i * 5);
        if (i % 2 == 1) {
            fields.flag = true;
            fields.big = (long) i << 33;
        } else {
            fields.number = i;
        }
        for (int turn = 0; turn < 3; turn++) fields.precise += 0.5 + fields.tiny;
        fields.ratio = i / 4f;
        if (i == LAST) System.out.println(fields);
        return fields.big + fields.letter + fields.small + fields.number + (fields.flag ? 1 : 0) + (long) fields.precise;
    }

    static int nested(int i) {
        Fields inner = new Fields();
        Integer box = i + 1000, shared = i % 100;
        Pair pair = new Pair(inner, box), outer = new Pair(pair, inner);
        inner.number = i;
        if (i == LAST) {
            System.gc();
            System.out.println((pair.left == outer.right) + " " + (pair.right == box) + " " + (shared == Integer.valueOf(99)) + " " + outer);
        }
        return ((Fields) outer.right).number + (Integer) pair.right + shared;
    }

    static int sumUpTo(List<Integer> list, int limit) {
        int sum = 0;
        Iterator<Integer> iterator = list.iterator();
        try {
            while (iterator.hasNext()) sum += 100 / (iterator.next() - limit);
        } catch (ArithmeticException e) {
            System.out.println("the iterator goes on with " + iterator.next());
        }
        return sum;
    }

    static int captured(int i) {
        int[] cell = {i};
        IntUnaryOperator add = n -> n + cell[0] + i;
        int result = add.applyAsInt(1);
        if (i == LAST) System.out.println(add.andThen(add).applyAsInt(0));
        return result;
    }

    static class Finalizable {
        @SuppressWarnings("deprecation")
        protected void finalize() { synchronized (Main.class) { finalized++; } }
    }

    public static void main(String[] args) throws Exception {
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4, 5));
        long total = 0;
        for (int i = 0; i < Hot.TURNS; i++) total += everyKind(i) + nested(i) + sumUpTo(list, i == LAST ? 3 : 0) + captured(i);
        System.out.println(total);
        Hot.warm(i -> new Finalizable());
        for (int seen = 0; seen < Hot.TURNS; Thread.sleep(10)) {
            System.gc();
            synchronized (Main.class) { seen = finalized; }
        }
        System.out.println("finalized " + finalized);
    }
}
