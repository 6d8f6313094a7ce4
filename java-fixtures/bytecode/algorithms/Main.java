import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Textbook algorithms, on a small stack that a handler would soon overflow if it called the next instead of jumping.
 * Arguments name the parts to run: `make sequences` profiles each, for the loops that the applications hardly have.
 */
public class Main {
    static final Random RANDOM = new Random(1);
    static final String ALL = "sorting tables graphs signals physics hashing parsing objects library";

    public static void main(String[] args) {
        new Thread(null, () -> {
            for (String part : args.length > 0 ? args : ALL.split(" ")) {
                try {
                    Object result = Main.class.getDeclaredMethod(part).invoke(null);
                    System.out.println(part + ": " + (result instanceof Double sum ? (Object) sum.floatValue() : result));
                } catch (ReflectiveOperationException e) {
                    throw new IllegalStateException(e);
                }
            }
        }, "algorithms", 256 << 10).start();
    }

    static long sorting() {
        long total = 0;
        int[] a = RANDOM.ints(60_000).toArray(), b = a.clone(), c = a.clone(), d = Arrays.copyOf(a, 2_000);
        quicksort(a, 0, a.length - 1);
        mergesort(b, new int[b.length], 0, b.length);
        for (int i = c.length / 2 - 1; i >= 0; i--) sift(c, i, c.length);
        for (int end = c.length - 1; end > 0; end--) {
            swap(c, 0, end);
            sift(c, 0, end);
        }
        for (int i = 1; i < d.length; i++) {
            int key = d[i], j = i - 1;
            while (j >= 0 && d[j] > key) d[j + 1] = d[j--];
            d[j + 1] = key;
        }
        for (int key : b) {
            int low = 0, high = a.length - 1;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (a[middle] < key) low = middle + 1;
                else high = middle;
            }
            total += low;
        }
        return total;
    }

    static void swap(int[] a, int i, int j) {
        int t = a[i];
        a[i] = a[j];
        a[j] = t;
    }

    static void quicksort(int[] a, int low, int high) {
        if (low >= high) return;
        int pivot = a[(low + high) / 2], i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) swap(a, i++, j--);
        }
        quicksort(a, low, j);
        quicksort(a, i, high);
    }

    static void mergesort(int[] a, int[] spare, int low, int high) {
        if (high - low < 2) return;
        int middle = (low + high) >> 1;
        mergesort(a, spare, low, middle);
        mergesort(a, spare, middle, high);
        for (int i = low, j = middle, k = low; k < high; k++) spare[k] = j >= high || i < middle && a[i] <= a[j] ? a[i++] : a[j++];
        for (int k = low; k < high; k++) a[k] = spare[k];
    }

    static void sift(int[] heap, int at, int size) {
        for (int child; (child = 2 * at + 1) < size; at = child) {
            if (child + 1 < size && heap[child + 1] > heap[child]) child++;
            if (heap[at] >= heap[child]) break;
            swap(heap, at, child);
        }
    }

    static long tables() {
        char[] x = new char[700], y = new char[700];
        for (int i = 0; i < x.length; i++) {
            x[i] = (char) RANDOM.nextInt(4);
            y[i] = (char) RANDOM.nextInt(4);
        }
        int[][] common = new int[x.length + 1][y.length + 1];
        for (int i = 1; i <= x.length; i++)
            for (int j = 1; j <= y.length; j++)
                common[i][j] = x[i - 1] == y[j - 1] ? common[i - 1][j - 1] + 1 : Math.max(common[i - 1][j], common[i][j - 1]);
        long[] ways = new long[20_000];
        ways[0] = 1;
        for (int coin = 1; coin < 40; coin++) for (int n = coin; n < ways.length; n++) ways[n] = (ways[n] + ways[n - coin]) % 1_000_000_007L;
        int[] best = new int[10_000], histogram = new int[64], divisors = new int[100_000];
        for (int item = 1; item < 70; item++)
            for (int room = best.length - 1; room >= item; room--) if (best[room - item] + item * 3 > best[room]) best[room] = best[room - item] + item * 3;
        for (int step = 1; step < divisors.length; step++) for (int n = step; n < divisors.length; n += step) divisors[n]++;
        for (int round = 0; round < 6; round++) for (int count : divisors) histogram[count & 63] += count;
        return common[700][700] + ways[19_999] + best[9_999] + histogram[2] + queens(9, 0, new boolean[9], new boolean[18], new boolean[18]) + choose(23, 11);
    }

    static int choose(int n, int k) {
        return k == 0 || k >= n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k);
    }

    static int queens(int n, int row, boolean[] columns, boolean[] rising, boolean[] falling) {
        if (row == n) return 1;
        int count = 0;
        for (int c = 0; c < n; c++) {
            if (columns[c] || rising[row + c] || falling[row - c + n]) continue;
            columns[c] = rising[row + c] = falling[row - c + n] = true;
            count += queens(n, row + 1, columns, rising, falling);
            columns[c] = false;
            rising[row + c] = false;
            falling[row - c + n] = false;
        }
        return count;
    }

    static long graphs() {
        int n = 90, width = 200;
        int[][] distance = new int[n][];
        for (int i = 0; i < n; i++) distance[i] = RANDOM.ints(n, 1, 1_000).toArray();
        for (int k = 0; k < n; k++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) if (distance[i][k] + distance[k][j] < distance[i][j]) distance[i][j] = distance[i][k] + distance[k][j];
        byte[] board = new byte[width * width], next = new byte[board.length];
        for (int i = 0; i < board.length; i++) board[i] = (byte) (i * 31 % 7 & 1);
        for (int generation = 0; generation < 8; generation++) {
            for (int i = width + 1; i < board.length - width - 1; i++) {
                int around = board[i - 1] + board[i + 1] + board[i - width] + board[i + width] + board[i - width - 1] + board[i + width + 1];
                next[i] = (byte) (around == 3 || around == 2 && board[i] != 0 ? 1 : 0);
            }
            System.arraycopy(next, 0, board, 0, board.length);
        }
        int[] queue = new int[board.length];
        boolean[] seen = new boolean[board.length];
        long reached = 0;
        for (int round = 0; round < 12; round++) {
            for (int i = 0; i < seen.length; i++) seen[i] = false;
            for (int head = 0, tail = 1; head < tail; head++, reached++)
                for (int to = queue[head] + 1; to < seen.length && to <= queue[head] + width + 1; to += width)
                    if (!seen[to]) {
                        seen[to] = true;
                        queue[tail++] = to;
                    }
        }
        return distance[3][7] + reached;
    }

    static double signals() {
        int n = 1 << 15, size = 120;
        double[] re = RANDOM.doubles(n).toArray(), im = new double[n];
        for (int half = 1; half < n; half <<= 1)
            for (int k = 0; k < half; k++) {
                double c = Math.cos(Math.PI * k / half), s = Math.sin(Math.PI * k / half);
                for (int i = k; i < n; i += 2 * half) {
                    int j = i + half;
                    double tr = re[j] * c - im[j] * s, ti = re[j] * s + im[j] * c;
                    re[j] = re[i] - tr;
                    im[j] = im[i] - ti;
                    re[i] += tr;
                    im[i] += ti;
                }
            }
        double[][] m = new double[size][];
        for (int i = 0; i < size; i++) m[i] = RANDOM.doubles(size).toArray();
        for (int round = 0; round < 30; round++)
            for (int i = 1; i < size - 1; i++)
                for (int j = 1; j < size - 1; j++) m[i][j] = 0.25 * (m[i - 1][j] + m[i + 1][j] + m[i][j - 1] + m[i][j + 1]);
        for (int k = 0; k < size; k++)
            for (int i = k + 1; i < size; i++) {
                double factor = m[i][k] / m[k][k];
                for (int j = k; j < size; j++) m[i][j] -= factor * m[k][j];
            }
        double dot = 0;
        for (int round = 0; round < 20; round++) for (int i = 0; i < n; i++) dot += re[i] * im[i];
        for (int round = 0; round < 40; round++) for (int i = 0; i < size; i++) for (int j = 0; j < size; j++) dot += m[i][j] * re[j];
        float[] wave = new float[n];
        for (int round = 0; round < 10; round++) for (int i = 1; i < n; i++) wave[i] = wave[i - 1] * 0.5f + i;
        return dot + wave[9];
    }

    static class Vector {
        double x, y, z;

        Vector(double x, double y, double z) {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        Vector minus(Vector o) {
            return new Vector(x - o.x, y - o.y, z - o.z);
        }

        double dot(Vector o) {
            return x * o.x + y * o.y + z * o.z;
        }

        void add(Vector o, double scale) {
            x += o.x * scale;
            y += scale * o.y;
            z -= o.z * scale * scale;
        }
    }

    static double physics() {
        double total = 0;
        for (double ci = -1; ci < 1; ci += 0.02)
            for (double cr = -2; cr < 1; cr += 0.02) {
                double zr = 0, zi = 0;
                for (int i = 0; i < 100 && zr * zr + zi * zi <= 4.0; i++, total++) {
                    double t = zr * zr - zi * zi + cr;
                    zi = 2 * zr * zi + ci;
                    zr = t;
                }
            }
        Vector[] spheres = new Vector[300];
        for (int i = 0; i < spheres.length; i++) spheres[i] = new Vector(RANDOM.nextDouble(), i, -i);
        for (int round = 0; round < 4; round++)
            for (Vector from : spheres)
                for (Vector to : spheres) {
                    Vector ray = to.minus(from);
                    double length = Math.sqrt(ray.dot(ray) + 1.0);
                    from.add(ray, 1e-6 / length);
                    total += length;
                }
        for (int i = 0; i < 400_000; i++) total += 4.0 / (1.0 + (i + 0.5) * (i + 0.5));
        return total;
    }

    static final int[] WEIGHTS = RANDOM.ints(256).toArray();

    static long hashing() throws Exception {
        byte[] data = new byte[200_000];
        RANDOM.nextBytes(data);
        long wide = 0xcbf29ce484222325L, steps = 0;
        int narrow = 0, low = 1, high = 0;
        for (byte b : data) {
            wide = (wide ^ b & 0xff) * 0x100000001b3L;
            wide = (wide ^ wide >>> 30) * 0xbf58476d1ce4e5b9L;
            wide ^= wide << 21;
            wide += wide >>> 27 ^ wide << 3;
            narrow = 31 * narrow + WEIGHTS[b & 0xff];
            narrow ^= narrow >>> 15;
            narrow += narrow << 10 | narrow >>> 22;
            narrow = narrow ^ narrow << 5 ^ WEIGHTS[(narrow ^ b) >>> 24];
            low = (low + (b & 255)) % 65521;
            high = (high + low) % 65521;
        }
        for (long start = 1; start < 5_000; start++) for (long n = start; n != 1; steps++) n = (n & 1) == 0 ? n >> 1 : 3 * n + 1;
        for (int i = 1; i < 40_000; i++) {
            for (int a = i, b = 1_000_003, t; b != 0; a = t, steps++) b = a % (t = b);
            for (int rest = i; rest > 0; rest /= 10) steps += rest % 10;
        }
        for (String name : List.of("MD5", "SHA-256", "SHA-512")) steps += MessageDigest.getInstance(name).digest(data)[0];
        return wide + narrow + high + steps;
    }

    static int depth;

    static long parsing() {
        String text = "{\"name\": [12, 345, true], \"other\": {\"key\": 6789}} ".repeat(6_000);
        long total = 0;
        StringBuilder word = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') total = total * 10 + (c - '0');
            else if (Character.isLetter(c)) word.append(c);
            else
                switch (c) {
                    case '{', '[' -> depth++;
                    case '}', ']' -> depth--;
                    default -> word.setLength(0);
                }
        }
        int[] program = {0, 3, 1, 0, 5, 2, 3, 4}, stack = new int[8];
        for (int pc = 0, top = 1, budget = 1_500_000; budget > 0; budget--)
            switch (program[pc++]) {
                case 0 -> stack[top++] = program[pc++];
                case 1 -> stack[--top - 1] += stack[top];
                case 2 -> stack[--top - 1] *= stack[top];
                case 3 -> stack[0] ^= stack[top - 1] >> 2;
                default -> pc = 0;
            }
        return total + stack[0] + Pattern.compile("\"(\\w+)\": \\[?(\\d+)").matcher(text).results().count();
    }

    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Pair(Shape first, Shape second) implements Shape {
        public int area() {
            return first.area() + second.area();
        }
    }

    static class Node {
        static long made;
        final int key;
        long visits;
        Node lower, higher;

        Node(int key) {
            this.key = key;
            made++;
        }

        synchronized void visit() {
            visits++;
        }

        int height() {
            return 1 + Math.max(lower == null ? 0 : lower.height(), higher == null ? 0 : higher.height());
        }
    }

    static Node insert(Node node, int key) {
        if (node == null) return new Node(key);
        if (key < node.key) node.lower = insert(node.lower, key);
        else if (key > node.key) node.higher = insert(node.higher, key);
        else node.visit();
        return node;
    }

    static Shape shape(int depth) {
        return depth == 0 ? new Square(3) : new Pair(shape(depth - 1), shape(depth / 2));
    }

    static long objects() {
        Node root = null;
        long total = 0;
        for (int i = 0; i < 60_000; i++) root = insert(root, i * 7_907 % 10_007);
        for (int round = 0; round < 30; round++) {
            total += root.height() + shape(60).area();
            for (int key = 0; key < 1_000; key++) for (Node n = root; n != null; n = key < n.key ? n.lower : n.higher) total += n.visits;
        }
        return total;
    }

    static long library() {
        Map<String, List<Integer>> index = new LinkedHashMap<>();
        Map<Long, Long> sums = new ConcurrentHashMap<>();
        TreeSet<Integer> ordered = new TreeSet<>();
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        Deque<Integer> recent = new ArrayDeque<>();
        for (int i = 0; i < 25_000; i++) {
            int value = RANDOM.nextInt(5_000);
            index.computeIfAbsent("k" + value % 500, key -> new ArrayList<>()).add(value);
            sums.merge((long) value, 1L, Long::sum);
            ordered.add(value);
            heap.add(value);
            recent.addLast(value);
            if (i % 2 == 1) recent.remove(heap.poll() < 0 ? null : recent.peekFirst());
        }
        long total = new HashSet<>(heap).size();
        for (List<Integer> values : index.values()) {
            values.sort(Comparator.naturalOrder());
            for (int value : values) total += value;
            total += values.stream().map(value -> value * 2).filter(value -> value % 3 == 0).distinct().count();
        }
        total += IntStream.range(0, 20_000).mapToObj(Integer::toString).mapToInt(String::length).sum();
        total += BigInteger.TWO.modPow(BigInteger.TEN.pow(200), BigInteger.TEN.pow(300).add(BigInteger.ONE)).bitLength();
        return total + BigDecimal.TEN.sqrt(new MathContext(1_000)).toString().length();
    }
}
