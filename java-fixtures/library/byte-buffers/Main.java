import java.nio.*;
import java.util.*;
import java.util.function.*;

/** Each accessor on each kind of buffer, in both byte orders and at the edges; and copies that swap bytes. */
public class Main {
    static final int[] INDEXES = {Integer.MIN_VALUE, -1, 0, 1, 11, 12, 13, 16, 17, 18, 19, 20, 24, Integer.MAX_VALUE};
    static final List<BiFunction<ByteBuffer, Integer, Object>> ACCESSES = List.of(
        (b, i) -> b.get(i), (b, i) -> b.getChar(i), (b, i) -> b.getShort(i), (b, i) -> b.getInt(i), (b, i) -> b.getLong(i),
        (b, i) -> Float.floatToRawIntBits(b.getFloat(i)), (b, i) -> Double.doubleToRawLongBits(b.getDouble(i)),
        (b, i) -> b.position(i).get(), (b, i) -> b.position(i).getChar(), (b, i) -> b.position(i).getShort(), (b, i) -> b.position(i).getInt(),
        (b, i) -> b.position(i).getLong(), (b, i) -> b.position(i).getFloat(), (b, i) -> b.position(i).getDouble(),
        (b, i) -> b == b.put(i, (byte) -3), (b, i) -> b == b.putChar(i, '\ufe01'), (b, i) -> b == b.putShort(i, (short) -300), (b, i) -> b == b.putInt(i, -70000),
        (b, i) -> b == b.putLong(i, -1L << 33), (b, i) -> b == b.putFloat(i, Float.intBitsToFloat(0x7fc00123)), (b, i) -> b == b.putDouble(i, -0.1),
        (b, i) -> b == b.position(i).put((byte) -3), (b, i) -> b == b.position(i).putChar('\ufe01'), (b, i) -> b == b.position(i).putShort((short) -300),
        (b, i) -> b == b.position(i).putInt(-70000), (b, i) -> b == b.position(i).putLong(-1L << 33), (b, i) -> b == b.position(i).putFloat(1.1f),
        (b, i) -> b == b.position(i).putDouble(-0.1));

    public static void main(String[] args) {
        for (boolean isDirect : new boolean[] {false, true})
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                String name = (isDirect ? "direct " : "heap ") + order;
                ByteBuffer whole = isDirect ? ByteBuffer.allocateDirect(4000) : ByteBuffer.allocate(4000);
                ByteBuffer slice = whole.slice(3, 30).limit(20);
                access(name, whole, slice.order(order));
                access(name + " read-only", whole, slice.asReadOnlyBuffer().order(order));
                for (int count : new int[] {1, 7, 31, 32, 33, 64, 65, 127, 128, 129, 333}) copy(name + " copies", whole, order, count);
            }
        Outcomes.print();
    }

    static void access(String name, ByteBuffer whole, ByteBuffer buffer) {
        for (var access : ACCESSES)
            for (int index : INDEXES) {
                whole.put(0, Outcomes.bytes(40));
                Outcomes.note(name, () -> access.apply(buffer, index));
                Outcomes.note(name + " afterwards", () -> List.of(buffer.position(), whole.slice(0, 40)));
            }
    }

    static void copy(String name, ByteBuffer whole, ByteOrder order, int count) {
        for (int start : new int[] {0, 1, 4, 24})
            Outcomes.note(name, () -> {
                ByteBuffer from = whole.put(0, Outcomes.bytes(3000)).slice(start, 3000).order(order);
                short[] shorts = new short[count + 2];
                int[] ints = new int[count + 2];
                long[] longs = new long[count + 2];
                from.asShortBuffer().get(shorts, 1, count).put(shorts);
                from.asIntBuffer().get(ints, 1, count).put(0, ints);
                from.asLongBuffer().get(longs, 1, count).put(1, longs);
                whole.slice(12, 3000).asIntBuffer().put(from.asIntBuffer().limit(count));
                return new Object[] {shorts, ints, longs, whole.slice(0, 3000)};
            });
    }
}
