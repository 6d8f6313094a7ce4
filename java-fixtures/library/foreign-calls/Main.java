import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.Arrays;

/** java.lang.foreign: each way in which a value can travel to C and back. */
public class Main {
    static final Linker LINKER = Linker.nativeLinker();

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            MethodHandle strlen = c("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
            System.out.println(strlen.invoke(arena.allocateFrom("four")) + " " + strlen.invoke(MemorySegment.ofArray(new byte[] {1, 2, 3, 0}).asSlice(1)));
            System.out.println(c("powf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT)).invoke(2f, 10f));

            MemoryLayout longs = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
            MemorySegment division = (MemorySegment) c("ldiv", FunctionDescriptor.of(longs, JAVA_LONG, JAVA_LONG)).invoke(arena, 17L, 5L);
            System.out.println(Arrays.toString(division.toArray(JAVA_LONG)));

            MemorySegment text = arena.allocate(100);
            FunctionDescriptor printing = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT);
            c("sprintf", printing, Linker.Option.firstVariadicArg(2)).invoke(text, arena.allocateFrom("%.1f %d %d %d %d %d %ld %d"), 0.5, 1, 2, 3, 4, -5, 1L << 40, 7);
            System.out.println(text.getString(0));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            Object closed = c("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, -1);
            System.out.println(closed + " errno " + state.get(JAVA_INT, 0));

            MemorySegment numbers = arena.allocateFrom(JAVA_INT, 3, -1, 2);
            AddressLayout toInt = ADDRESS.withTargetLayout(JAVA_INT);
            MemorySegment compare = java("compare", FunctionDescriptor.of(JAVA_INT, toInt, toInt), arena);
            c("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(numbers, 3L, 4L, compare);
            System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));

            MemoryLayout mixed = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG);
            FunctionDescriptor many = FunctionDescriptor.of(mixed, JAVA_BYTE, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_SHORT, JAVA_FLOAT, JAVA_LONG);
            MemorySegment pair = (MemorySegment) LINKER.downcallHandle(java("many", many, arena), many).invoke(arena, (byte) -1, 2, 3, 4, 5, 6, (short) -7, 8.5f, 9L);
            System.out.println(pair.get(JAVA_DOUBLE, 0) + " " + pair.get(JAVA_LONG, 8));

            MemorySegment thread = arena.allocate(JAVA_LONG);
            MemorySegment body = java("onOwnThread", FunctionDescriptor.of(ADDRESS, ADDRESS), arena);
            c("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS)).invoke(thread, MemorySegment.NULL, body, MemorySegment.NULL);
            c("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(thread.get(JAVA_LONG, 0), MemorySegment.NULL);
        }
    }

    static int compare(MemorySegment left, MemorySegment right) {
        System.gc();
        return Integer.compare(left.get(JAVA_INT, 0), right.get(JAVA_INT, 0));
    }

    static MemorySegment many(byte a, int b, int c, int d, int e, int f, short g, float h, long i) {
        System.out.println(Arrays.asList(a, b, c, d, e, f, g, h, i));
        return Arena.ofAuto().allocateFrom(JAVA_LONG, Double.doubleToLongBits(h), i);
    }

    static MemorySegment onOwnThread(MemorySegment argument) {
        System.out.println("daemon " + Thread.currentThread().isDaemon());
        return argument;
    }

    static MethodHandle c(String name, FunctionDescriptor function, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), function, options);
    }

    static MemorySegment java(String name, FunctionDescriptor function, Arena arena) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Main.class, name, function.toMethodType()), function, arena);
    }
}
