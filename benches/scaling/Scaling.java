// Shows that cost grows with the work (`make scaling`). Each run is a process of its own and prints one table row.
import java.nio.file.*;

public class Scaling {
    record Node(Node left, Node right) {
        static Node grow(int depth) { return depth == 0 ? null : new Node(grow(depth - 1), grow(depth - 1)); }
        static int size(Node node) { return node == null ? 0 : 1 + size(node.left) + size(node.right); }
    }

    /** Trees of this depth have 1,023 nodes of 16 bytes, so 64 of them make a MiB. */
    static final int DEPTH = 10, TREES_PER_MIB = 64;

    /** Allocates short-lived trees. One in 64 replaces a long-lived one, so old objects keep pointing to young ones. */
    static void churn(Node[] live, int mib) {
        for (int i = 0; i < mib * TREES_PER_MIB; i++) {
            Node tree = Node.grow(DEPTH);
            if (Node.size(tree) != 1023) throw new AssertionError();
            if (i % 64 == 0) live[i / 64 * 31 % live.length] = tree;
        }
    }

    public static void main(String[] args) throws Exception {
        int liveMib = Integer.parseInt(args[0]), allocatedMib = Integer.parseInt(args[1]);
        Thread[] threads = new Thread[Integer.parseInt(args[2])];
        Node[] live = new Node[liveMib * TREES_PER_MIB];
        long start = System.nanoTime();
        for (int i = 0; i < live.length; i++) live[i] = Node.grow(DEPTH);
        long built = System.nanoTime();
        for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> churn(live, allocatedMib))).start();
        for (Thread thread : threads) thread.join();
        long end = System.nanoTime();
        String peak = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1");
        System.out.printf("live %3d MiB, %d x %4d MiB allocated: build %5d ms, churn %5d ms, peak resident %3d MiB%n",
                liveMib, threads.length, allocatedMib, (built - start) / 1_000_000, (end - built) / 1_000_000, Long.parseLong(peak) / 1024);
    }
}
