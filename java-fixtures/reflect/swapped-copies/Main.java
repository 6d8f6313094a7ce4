import java.nio.*;
import java.util.*;

/** A copy between buffers of opposite byte orders swaps each element, however the two overlap. */
public class Main {
    public static void main(String[] args) {
        for (int size : new int[] {2, 4, 8}) {
            for (int target : new int[] {0, 7, 8, 9, 16, 40}) {
                ByteBuffer memory = ByteBuffer.allocateDirect(72);
                for (int index = 0; index < memory.capacity(); index++) {
                    memory.put(index, (byte) index);
                }
                ByteBuffer from = memory.slice(8, 32).order(ByteOrder.BIG_ENDIAN);
                ByteBuffer to = memory.slice(target, 32).order(ByteOrder.LITTLE_ENDIAN);
                switch (size) {
                    case 2 -> to.asShortBuffer().put(from.asShortBuffer());
                    case 4 -> to.asIntBuffer().put(from.asIntBuffer());
                    default -> to.asLongBuffer().put(from.asLongBuffer());
                }
                byte[] result = new byte[memory.capacity()];
                memory.get(result);
                System.out.println(size + " to " + target + ": " + HexFormat.of().formatHex(result));
            }
        }
    }
}
