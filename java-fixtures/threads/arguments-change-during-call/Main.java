import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// Races reflection, spreaders and defineClass against a thread that writes the arrays that they were given.
public class Main {
    static final Object[] RIGHT = {"text", 1, 2L, new int[] {3}};
    static final Object[] WRONG = {new long[] {-1}, 4.5, new Object(), "other"};
    static final Object[] ARGUMENTS = RIGHT.clone();

    record Four(String text, int one, long two, int[] three) {
        Four {
            check(text.equals("text") && one == 1 && two == 2 && three[0] == 3, "an argument was not checked");
        }

        static Four of(String text, int one, long two, int[] three) {
            return new Four(text, one, two, three);
        }
    }

    public static void main(String[] args) throws Exception {
        calls();
        dimensions();
        definitions();
    }

    static void calls() throws Exception {
        Class<?>[] types = {String.class, int.class, long.class, int[].class};
        Method method = Four.class.getDeclaredMethod("of", types);
        Constructor<?> constructor = Four.class.getDeclaredConstructor(types);
        MethodHandle spreader = MethodHandles.lookup().unreflect(method).asSpreader(Object[].class, 4);
        Step call = round -> {
            try {
                Object made = switch (round % 3) {
                    case 0 -> method.invoke(null, ARGUMENTS);
                    case 1 -> constructor.newInstance(ARGUMENTS);
                    default -> spreader.invoke(ARGUMENTS);
                };
                check(made instanceof Four, "the result");
            } catch (IllegalArgumentException | ClassCastException refused) {
            }
        };
        race("calls", 100_000, round -> {
            int index = round >> 1 & 3;
            ARGUMENTS[index] = (round % 2 == 0 ? WRONG : RIGHT)[index];
        }, call, call);
    }

    static void dimensions() throws Exception {
        int[] lengths = {2, 2};
        race("dimensions", 100_000, round -> lengths[round & 1] = round % 5 - 1, round -> {
            try {
                long[][] made = (long[][]) Array.newInstance(long.class, lengths);
                check(made.length <= 3, "the outer length");
                for (long[] row : made) check(row.length <= 3 && Arrays.equals(row, new long[row.length]), "a row");
            } catch (NegativeArraySizeException refused) {
            }
        });
    }

    static class Definer extends ClassLoader {
        Class<?> define(ByteBuffer file) {
            return defineClass(null, file, null);
        }
    }

    /** Flips Answer's `ireturn` to `areturn` and back. A class that passes the verifier must have the former. */
    static void definitions() throws Exception {
        byte[] file = classFile("Answer");
        int at = new String(file, "ISO-8859-1").indexOf("\u0011\u0012\u0034\u00ac") + 3;
        check(at > 3, "sipush 0x1234, ireturn");
        ByteBuffer direct = ByteBuffer.allocateDirect(file.length).put(file).flip();
        Step define = round -> {
            try {
                Class<?> defined = switch (round % 3) {
                    case 0 -> new Definer().define(ByteBuffer.wrap(file));
                    case 1 -> new Definer().define(direct.duplicate());
                    default -> MethodHandles.lookup().defineHiddenClass(file, false).lookupClass();
                };
                Constructor<?> constructor = defined.getDeclaredConstructor();
                constructor.setAccessible(true);
                check(constructor.newInstance().hashCode() == 0x1234, "the answer");
            } catch (VerifyError refused) {
            }
        };
        race("definitions", 4000, round -> {
            file[at] = (byte) (round % 2 == 0 ? 0xb0 : 0xac);
            direct.put(at, file[at]);
        }, define, define);
    }

    interface Step {
        void run(int round) throws Throwable;
    }

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    /** Runs each step on a thread of its own, and repeats `disturb` until they are done. */
    static void race(String name, int rounds, Step disturb, Step... steps) throws InterruptedException {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        CountDownLatch running = new CountDownLatch(steps.length);
        for (Step step : steps) {
            new Thread(() -> {
                try {
                    for (int round = 0; round < rounds; round++) step.run(round);
                } catch (Throwable e) {
                    failure.compareAndSet(null, e);
                }
                running.countDown();
            }).start();
        }
        try {
            for (int round = 0; running.getCount() > 0; round = round + 1 & Integer.MAX_VALUE) disturb.run(round);
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
        running.await();
        if (failure.get() != null) failure.get().printStackTrace();
        System.out.println(name + ": " + (failure.get() == null ? "ok" : failure.get()));
    }

    static byte[] classFile(String name) {
        try (InputStream in = Main.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

class Answer {
    @Override
    public int hashCode() {
        return 0x1234;
    }
}
