import java.lang.reflect.Field;
import java.nio.*;
import java.util.Arrays;
import sun.misc.Unsafe;

/** sun.misc.Unsafe on fields, arrays and memory outside the heap. */
public class Main {
    static String shared = "static";
    byte small = -2;
    long large = 5;
    Object link;

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);

        Main blank = (Main) unsafe.allocateInstance(Main.class), made = new Main();
        long large = unsafe.objectFieldOffset(Main.class.getDeclaredField("large"));
        long link = unsafe.objectFieldOffset(Main.class.getDeclaredField("link"));
        System.out.println(blank.large + " " + unsafe.getByte(made, unsafe.objectFieldOffset(Main.class.getDeclaredField("small"))));
        System.out.println(unsafe.compareAndSwapLong(made, large, 4, 9) + " " + unsafe.getAndAddLong(made, large, 2) + " " + made.large);
        System.gc();
        unsafe.compareAndSwapObject(made, link, null, new StringBuilder("young"));
        System.gc();
        System.out.println(made.link);

        Field shared = Main.class.getDeclaredField("shared");
        System.out.println(unsafe.getObjectVolatile(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared)));
        System.out.println(unsafe.getObject(new String[] {"a", "b"}, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET + Unsafe.ARRAY_OBJECT_INDEX_SCALE));

        long address = unsafe.allocateMemory(8);
        unsafe.setMemory(address, 8, (byte) 7);
        address = unsafe.reallocateMemory(address, 1 << 20);
        unsafe.putInt(address + 1, 0x01020304);
        byte[] copy = new byte[8];
        unsafe.copyMemory(null, address, copy, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8);
        unsafe.freeMemory(address);
        System.out.println(Arrays.toString(copy));

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
        System.out.println(swapped.get(3) + " " + swapped.getInt(28));

        for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int[].class, Class.class}) {
            try {
                unsafe.allocateInstance(type);
            } catch (Exception e) {
                System.out.println(e.getClass());
            }
        }
    }
}
