import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An agent that keeps giving loaded classes new files, which do what the old ones did. */
public class Meddler implements ClassFileTransformer, Runnable {
    /** A class keeps its files until it is unloaded, and shares equal ones. So a few take turns. */
    private static final int VARIANTS = 3;
    /** Of the JDK's classes, and of the others. */
    private static final int CLASSES_IN_A_ROUND = 4;
    private static final int LONGEST_PAUSE_MS = 200;

    private final Instrumentation instrumentation;
    private final Thread thread = new Thread(systemGroup(), this, "meddler");
    private int rounds;

    private Meddler(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        Meddler meddler = new Meddler(instrumentation);
        instrumentation.addTransformer(meddler, true);
        // So that even the shortest program runs beside changed classes.
        meddler.round();
        meddler.thread.setDaemon(true);
        meddler.thread.start();
    }

    /** A program that lists its own threads doesn't look there. */
    private static ThreadGroup systemGroup() {
        return Thread.currentThread().getThreadGroup().getParent();
    }

    public void run() {
        while (true) {
            try {
                // It slows down, since each change makes the optimizer start over, and a long program must end.
                Thread.sleep(Math.min(2 * rounds, LONGEST_PAUSE_MS));
                round();
            } catch (OutOfMemoryError | LinkageError | InternalError | InterruptedException e) {
                // The program has filled the heap, or has a class that failed to link or to initialize.
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(99);
            }
        }
    }

    private void round() throws Exception {
        List<Class<?>> ofJdk = new ArrayList<>(), others = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (instrumentation.isModifiableClass(type)) (type.getClassLoader() == null ? ofJdk : others).add(type);
        }
        rounds++;
        retransformSome(ofJdk);
        retransformSome(others);
    }

    private void retransformSome(List<Class<?>> classes) throws Exception {
        Collections.shuffle(classes);
        List<Class<?>> chosen = classes.subList(0, Math.min(CLASSES_IN_A_ROUND, classes.size()));
        instrumentation.retransformClasses(chosen.toArray(new Class<?>[0]));
    }

    /** Adds a number to the end of the constant pool. */
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        int count = ByteBuffer.wrap(bytes).getChar(8);
        if (old == null || count == Character.MAX_VALUE) return null;
        int end = endOfPool(ByteBuffer.wrap(bytes), count);
        ByteBuffer changed = ByteBuffer.allocate(bytes.length + 5);
        changed.put(bytes, 0, end).put((byte) 3).putInt(rounds % VARIANTS).put(bytes, end, bytes.length - end);
        return changed.putChar(8, (char) (count + 1)).array();
    }

    /** JVMS 4.4 gives the size of each kind of constant. */
    private static int endOfPool(ByteBuffer file, int count) {
        int end = 10;
        for (int index = 1; index < count; index++) {
            switch (file.get(end)) {
                case 1: end += 3 + file.getChar(end + 1); break;
                case 5: case 6: end += 9; index++; break;
                case 7: case 8: case 16: case 19: case 20: end += 3; break;
                case 15: end += 4; break;
                default: end += 5;
            }
        }
        return end;
    }
}
