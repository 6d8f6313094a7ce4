/** Hot recursion overflows as an error, and each frame's `finally` runs, inlined or not. */
public class Main {
    static int depth, deepest;

    static void down(int limit) {
        depth++;
        try {
            if (depth > deepest) deepest = depth;
            if (depth < limit) across(limit, new int[] {depth});
        } finally {
            depth--;
        }
    }

    static void across(int limit, int[] kept) {
        down(limit);
        if (kept[0] != depth) throw new AssertionError();
    }

    static int plain(int n) { return n == 0 ? 0 : plain(n - 1) + 1; }

    public static void main(String[] args) {
        Hot.warm(i -> { down(4); plain(4); });
        for (int round = 0; round < 3; round++) {
            try {
                down(Integer.MAX_VALUE);
            } catch (StackOverflowError e) {
                System.out.println(depth + " " + (deepest > 2000) + " " + e.getStackTrace().length);
            }
        }
        System.out.println(plain(5000));
    }
}
