// Eight threads allocate, lock, throw, initialize classes and drop loaders in a small heap, and check every result.
// From JDK 21 on, eight virtual threads do the same beside them, and keep handing their work on to new ones.
// `make soak` sets the property `seconds`; a run of a minute or more also checks that resident memory stays flat.
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;

public class Main {
    record Tree(Tree left, Tree right, int value) {
        static Tree grow(int depth, int value) {
            return depth == 0 ? null : new Tree(grow(depth - 1, value), grow(depth - 1, value), value);
        }
        static long sum(Tree tree) { return tree == null ? 0 : tree.value + sum(tree.left) + sum(tree.right); }
    }

    static class Account { long balance; final int hash = System.identityHashCode(this); }

    public static class Plugin implements IntUnaryOperator {
        static final int[] SQUARES = new int[100];
        static { Arrays.setAll(SQUARES, n -> n * n); }
        public int applyAsInt(int n) { return SQUARES[n]; }
    }

    static class PluginLoader extends ClassLoader {
        PluginLoader() { super(null); }
        IntUnaryOperator create() throws ReflectiveOperationException {
            return (IntUnaryOperator) defineClass(null, PLUGIN, 0, PLUGIN.length).getConstructor().newInstance();
        }
    }

    static byte[] PLUGIN;
    static final Account[] ACCOUNTS = new Account[16];
    static final Map<Integer, Tree> SHARED = new ConcurrentHashMap<>();
    static final AtomicLong ROUNDS = new AtomicLong();
    static volatile boolean stop;

    static void check(boolean holds, String what) { if (!holds) throw new AssertionError(what); }

    static int fail(int depth, int value) {
        synchronized (new Object()) {
            if (depth == 0 && value % 4 == 0) Thread.yield();
            if (depth == 0) throw new IllegalStateException("value " + value);
            return fail(depth - 1, value);
        }
    }

    static void round(Random random) throws Exception {
        int value = random.nextInt(100);
        Tree replaced = SHARED.put(random.nextInt(500), Tree.grow(8, value));
        check(replaced == null || Tree.sum(replaced) == 255L * replaced.value, "a shared tree");

        int from = random.nextInt(15);
        Account payer = ACCOUNTS[from], payee = ACCOUNTS[from + 1 + random.nextInt(15 - from)];
        synchronized (payer) {
            synchronized (payee) {
                payer.balance -= value;
                check(new byte[value * 100].length == value * 100, "an array");
                if (value % 8 == 0) Thread.yield();
                payee.balance += value;
            }
            check(payer.hashCode() == payer.hash, "an identity hash");
        }

        try {
            check(fail(value % 20, value) < 0, "a throw");
        } catch (IllegalStateException e) {
            check(e.getMessage().intern() == ("value " + value).intern(), "an interned message");
        }

        if (value % 10 == 0) {
            IntUnaryOperator plugin = new PluginLoader().create();
            WeakReference<Object> loader = new WeakReference<>(plugin.getClass().getClassLoader());
            check(plugin.applyAsInt(value) == value * value && loader.refersTo(plugin.getClass().getClassLoader()), "a plugin");
        }
        ROUNDS.incrementAndGet();
    }

    static void work(Random random, long rounds) {
        try {
            do round(random); while (!stop && --rounds > 0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    /** It is compiled for JDK 17, and so finds virtual threads by reflection. */
    static Thread startVirtual(Runnable task) {
        try {
            return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void relay(Random random, CountDownLatch ended) {
        work(random, 20);
        if (stop) ended.countDown(); else startVirtual(() -> relay(random, ended));
    }

    /** The highest resident size, in KiB, over the next few seconds. */
    static long watchMemory(double seconds) throws IOException, InterruptedException {
        long highest = 0;
        for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < end; Thread.sleep(100)) {
            for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
                if (line.startsWith("VmRSS:")) highest = Math.max(highest, Long.parseLong(line.replaceAll("\\D", "")));
            }
        }
        return highest;
    }

    public static void main(String[] args) throws Exception {
        int seconds = Integer.getInteger("seconds", 1);
        PLUGIN = Main.class.getResourceAsStream("Main$Plugin.class").readAllBytes();
        Arrays.setAll(ACCOUNTS, n -> new Account());
        List<Thread> workers = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            workers.add(new Thread(() -> work(random, Long.MAX_VALUE)));
        }
        workers.forEach(Thread::start);
        int relays = Runtime.version().feature() >= 21 ? 8 : 0;
        CountDownLatch ended = new CountDownLatch(relays);
        for (int seed = 0; seed < relays; seed++) {
            Random random = new Random(100 + seed);
            startVirtual(() -> relay(random, ended));
        }
        long firstHalf = watchMemory(seconds / 2.0), secondHalf = watchMemory(seconds / 2.0);
        stop = true;
        for (Thread worker : workers) worker.join();
        ended.await();
        check(Arrays.stream(ACCOUNTS).mapToLong(account -> account.balance).sum() == 0, "the accounts");
        if (seconds >= 60) {
            System.out.println(ROUNDS + " rounds; resident at most " + firstHalf + " KiB, then " + secondHalf + " KiB");
            check(secondHalf <= firstHalf * 1.1 || Boolean.getBoolean("mayGrow"), "flat memory");
        }
        System.out.println("every result checked");
    }
}
