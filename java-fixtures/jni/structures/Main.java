import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.*;

/** Passes structures by value to C and back. Their size and type decide which registers they take, if any. */
public class Main {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofAuto();

    record Shape(ValueLayout type, int count) {
        MemoryLayout layout() {
            return MemoryLayout.structLayout(MemoryLayout.sequenceLayout(count, type));
        }

        double get(Object structure, int index) {
            MemorySegment segment = (MemorySegment) structure;
            return switch (type) {
                case OfInt ints -> segment.getAtIndex(ints, index);
                case OfLong longs -> segment.getAtIndex(longs, index);
                case OfFloat floats -> segment.getAtIndex(floats, index);
                default -> segment.getAtIndex(JAVA_DOUBLE, index);
            };
        }

        MemorySegment make(java.util.function.IntToDoubleFunction values) {
            MemorySegment segment = ARENA.allocate(layout());
            for (int index = 0; index < count; index++) {
                double value = values.applyAsDouble(index);
                switch (type) {
                    case OfInt ints -> segment.setAtIndex(ints, index, (int) value);
                    case OfLong longs -> segment.setAtIndex(longs, index, (long) value);
                    case OfFloat floats -> segment.setAtIndex(floats, index, (float) value);
                    default -> segment.setAtIndex(JAVA_DOUBLE, index, value);
                }
            }
            return segment;
        }

        /** What the C function of this name does. */
        MemorySegment mix(Object[] arguments) {
            double sum = Arrays.stream(arguments).filter(Number.class::isInstance)
                .mapToDouble(scalar -> ((Number) scalar).doubleValue()).reduce(0, (before, scalar) -> 2 * before + scalar);
            return make(index -> get(arguments[0], index) + 10 * get(arguments[10], index) + sum);
        }
    }

    public static void main(String[] args) throws Throwable {
        SymbolLookup library = SymbolLookup.libraryLookup(Path.of(args[0]), Arena.global());
        for (Shape shape : List.of(
            new Shape(JAVA_INT, 1), new Shape(JAVA_INT, 3), new Shape(JAVA_LONG, 2), new Shape(JAVA_LONG, 3),
            new Shape(JAVA_FLOAT, 1), new Shape(JAVA_FLOAT, 3), new Shape(JAVA_FLOAT, 4),
            new Shape(JAVA_DOUBLE, 2), new Shape(JAVA_DOUBLE, 4), new Shape(JAVA_DOUBLE, 5)
        )) {
            String name = shape.type.carrier().getName() + shape.count;
            MemorySegment first = shape.make(index -> index + 1), second = shape.make(index -> 9 - index);
            FunctionDescriptor mixing = FunctionDescriptor.of(shape.layout(), shape.layout(),
                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE,
                shape.layout(), JAVA_FLOAT, JAVA_INT);

            Object[] arguments = {first, 1L, 2L, 3L, 4L, 5L, 6L, 7.0, 8.0, 9.0, second, 10f, -11};
            MethodHandle inC = LINKER.downcallHandle(library.find("mix_" + name).get(), mixing).bindTo(ARENA);
            boolean down = shape.mix(arguments).mismatch((MemorySegment) inC.invokeWithArguments(arguments)) == -1;

            MethodHandle inJava = MethodHandles.lookup().bind(shape, "mix", MethodType.methodType(MemorySegment.class, Object[].class));
            MemorySegment stub = LINKER.upcallStub(inJava.asCollector(Object[].class, arguments.length).asType(mixing.toMethodType()), mixing, ARENA);
            FunctionDescriptor comparing = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS);
            boolean up = (int) LINKER.downcallHandle(library.find("agrees_" + name).get(), comparing).invoke(stub, first, second) == 1;
            System.out.println(name + " " + down + " " + up);
        }
    }
}
