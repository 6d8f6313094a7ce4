import java.lang.ref.WeakReference;
import java.util.List;

/** What the interpreter does without a frame, a store or a look-up must behave as if it had done it all. */
public class Main {
    interface Sized { int size(); }
    interface Labelled extends Sized {}
    static class Box implements Labelled { private int size = 1; public int size() { return size; } }
    static class Crate extends Box { private final long pad = 0; private int own = 20; public int size() { return own; } }
    static class Sack implements Labelled { public int size() { return 300; } }

    static class Early {
        static final int LATE;
        static final int SEEN = late();
        static { LATE = Integer.parseInt("7"); }
        static int late() { return LATE; }
    }

    static volatile boolean finalized;
    static class Plain {}
    static class Finalizable extends Plain { @SuppressWarnings({"deprecation", "removal"}) protected void finalize() { finalized = true; } }

    static int sum(List<? extends Box> boxes) { int total = 0; for (Box box : boxes) total += box.size(); return total; }
    static int sizeOf(Labelled labelled) { return labelled.size(); }
    static int element(int[] values, int index) { return values[index * 2 + 1] * 3; }
    static Object[] wrap(int length) { return new Object[] {new int[length + 1], new long[length * 2].length}; }

    public static void main(String[] args) throws Exception {
        Object held = new Object();
        WeakReference<Object> weak = new WeakReference<>(held);
        System.gc();
        System.out.println("a local that is not read again holds its object: " + (weak.get() != null));

        System.out.println("a cache that misses: " + sum(List.of(new Box(), new Box())) + " " + sum(List.of(new Box(), new Crate(), new Box())));
        System.out.println("through a subinterface: " + (sizeOf(new Box()) + sizeOf(new Sack()) + sizeOf(new Crate()) + sizeOf(new Box())));
        try {
            sum(java.util.Arrays.asList(new Box(), null));
        } catch (NullPointerException e) {
            System.out.println("a getter on null fails in " + e.getStackTrace()[0].getMethodName());
        }
        System.out.println("a final before and after it is set: " + Early.SEEN + " " + Early.late());
        try {
            element(new int[4], element(new int[] {0, 1}, 0));
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println("an index that was never stored: " + e.getMessage());
        }
        for (Object value : new Object[] {null, null, new Sack(), "text", null})
            try {
                System.out.println("a cast that met null first: " + ((Sack) value != null));
            } catch (ClassCastException e) {
                System.out.println("a cast that met null first: fails");
            }
        long lengths = 0;
        for (int i = 0; i < 200_000; i++) lengths += (Integer) wrap(i % 50)[1];
        System.out.println("lengths across collections: " + lengths);

        for (int i = 0; i < 3; i++) new Plain();
        new Finalizable();
        for (int i = 0; i < 500 && !finalized; i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("an empty constructor registers a finalizer: " + finalized);
    }
}
