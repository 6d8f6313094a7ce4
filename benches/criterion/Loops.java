import java.util.concurrent.SynchronousQueue;

/** The loops that the criterion benchmarks time. Each makes `turns` turns and returns what it computed. */
public class Loops {
    interface Shape { int sides(); }
    static class Polygon implements Shape { public int sides() { return 0; } }
    static class Triangle extends Polygon { public int sides() { return 3; } }
    static class Square extends Polygon { public int sides() { return 4; } }
    static class Pentagon extends Polygon { public int sides() { return 5; } }

    static class Cell {
        int value;
        volatile int published;
        Cell next;
        int value() { return value; }
        synchronized void add(int amount) { value += amount; }
    }

    static final Polygon[] MIXED = { new Polygon(), new Triangle(), new Square(), new Pentagon() };
    static final Polygon[] ALIKE = { new Square(), new Square(), new Square(), new Square() };
    static final int[] INTS = new int[1024];
    static int counter;
    static Object escaped;

    static int emptyLoop(int turns) { int i = 0; while (i < turns) i++; return i; }
    static int intArithmetic(int turns) { int x = 1; for (int i = 0; i < turns; i++) x = (x * 31 + i) ^ (x >>> 7); return x; }
    static int doubleArithmetic(int turns) { double x = 1; for (int i = 0; i < turns; i++) x = x * 0.5 + i; return (int) x; }
    static int tableSwitch(int turns) {
        int x = 0;
        for (int i = 0; i < turns; i++) {
            switch (i & 3) { case 0 -> x += 2; case 1 -> x ^= i; case 2 -> x -= 5; default -> x <<= 1; }
        }
        return x;
    }

    static int descend(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }
    static int staticCall(int turns) { int x = 0; for (int i = 0; i < turns; i += 10) x += descend(9); return x; }
    static int accessor(int turns) { Cell cell = new Cell(); int x = 0; for (int i = 0; i < turns; i++) x += cell.value(); return x; }
    static int virtualOneClass(int turns) { int x = 0; for (int i = 0; i < turns; i++) x += ALIKE[i & 3].sides(); return x; }
    static int virtualFourClasses(int turns) { int x = 0; for (int i = 0; i < turns; i++) x += MIXED[i & 3].sides(); return x; }
    static int interfaceFourClasses(int turns) {
        Shape[] shapes = MIXED;
        int x = 0;
        for (int i = 0; i < turns; i++) x += shapes[i & 3].sides();
        return x;
    }
    static int synchronizedCall(int turns) { Cell cell = new Cell(); for (int i = 0; i < turns; i++) cell.add(i); return cell.value; }

    static int instanceField(int turns) { Cell cell = new Cell(); for (int i = 0; i < turns; i++) cell.value += i; return cell.value; }
    static int volatileField(int turns) { Cell cell = new Cell(); for (int i = 0; i < turns; i++) cell.published += i; return cell.published; }
    static int referenceField(int turns) { Cell cell = new Cell(); for (int i = 0; i < turns; i++) cell.next = cell; return cell.next.value; }
    static int staticField(int turns) { for (int i = 0; i < turns; i++) counter += i; return counter; }

    static int arrayLoad(int turns) { int[] a = INTS; int x = 0; for (int i = 0; i < turns; i++) x += a[i & 1023]; return x; }
    static int arrayStore(int turns) { int[] a = INTS; for (int i = 0; i < turns; i++) a[i & 1023] = i; return a[1]; }
    static int checkedStore(int turns) { Shape[] a = new Shape[4]; for (int i = 0; i < turns; i++) a[i & 3] = MIXED[i & 3]; return a.length; }
    static int arrayCopy(int turns) { for (int i = 0; i < turns; i++) System.arraycopy(INTS, 0, INTS, 512, 16); return INTS[512]; }

    static int shortLivedObject(int turns) { Cell cell = null; for (int i = 0; i < turns; i++) cell = new Cell(); escaped = cell; return turns; }
    static int shortLivedArray(int turns) { int[] a = null; for (int i = 0; i < turns; i++) a = new int[16]; escaped = a; return turns; }
    static int survivingList(int turns) {
        Cell head = null;
        for (int i = 0; i < turns; i++) { Cell cell = new Cell(); cell.next = head; head = cell; }
        escaped = head;
        return turns;
    }

    /** Its initializer serves requests for as long as the benchmarks run. */
    static class Unfinished {
        static int value;
        static { value = Waiting.serve(); }
    }
    static class Finished {
        static int value = 1;
    }

    static int afterInitialization(int turns) { for (int i = 0; i < turns; i++) Finished.value += i; return Finished.value; }

    /** Has a thread that is still inside Unfinished's initializer make the turns, so that each access is guarded. */
    static int duringInitialization(int turns) throws InterruptedException {
        Waiting.REQUESTS.put(turns);
        return Waiting.ANSWERS.take();
    }

    static class Waiting {
        static final SynchronousQueue<Integer> REQUESTS = new SynchronousQueue<>();
        static final SynchronousQueue<Integer> ANSWERS = new SynchronousQueue<>();
        static {
            Thread initializer = new Thread(Unfinished::new);
            initializer.setDaemon(true);
            initializer.start();
        }

        static int serve() {
            try {
                while (true) {
                    for (int i = 0, turns = REQUESTS.take(); i < turns; i++) Unfinished.value += i;
                    ANSWERS.put(Unfinished.value);
                }
            } catch (InterruptedException e) {
                return 0;
            }
        }
    }
}
