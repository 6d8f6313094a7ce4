import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import sun.misc.Unsafe;

/** The natives of sun.misc.Unsafe that later JDKs have moved or dropped. */
public class Main {
    static long total;
    int count;
    Object link;

    static void refused(String label, Runnable action) {
        try {
            action.run();
            System.out.println(label + ": accepted");
        } catch (RuntimeException | Error e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        System.out.println(unsafe.addressSize() + " " + (unsafe.pageSize() % 4096) + " " + unsafe.allocateMemory(0));

        long block = unsafe.allocateMemory(16);
        unsafe.setMemory(block, 16, (byte) 0x11);
        unsafe.putShort(block + 1, (short) -2);
        unsafe.putDouble(block + 8, 1.5);
        block = unsafe.reallocateMemory(block, 1 << 20);
        System.out.println(Integer.toHexString(unsafe.getInt(block)) + " " + unsafe.getByte(block + 1) + " " + (int) unsafe.getChar(block + 1) + " " + unsafe.getDouble(block + 8));
        unsafe.putAddress(block, block);
        System.out.println(unsafe.getAddress(block) == unsafe.getLong(block));
        byte[] bytes = new byte[8];
        unsafe.copyMemory(null, block + 8, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8);
        System.out.println(Arrays.toString(bytes));
        long source = block;
        refused("negative size", () -> unsafe.allocateMemory(-1));
        refused("huge size", () -> unsafe.allocateMemory(Long.MAX_VALUE / 2));
        refused("negative fill", () -> unsafe.setMemory(source, -1, (byte) 0));
        refused("copy into references", () -> unsafe.copyMemory(null, source, new Object[4], Unsafe.ARRAY_OBJECT_BASE_OFFSET, 8));
        System.out.println(unsafe.reallocateMemory(block, 0));

        Main main = new Main();
        long count = unsafe.objectFieldOffset(Main.class.getDeclaredField("count")), link = unsafe.objectFieldOffset(Main.class.getDeclaredField("link"));
        Field totalField = Main.class.getDeclaredField("total");
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int turn = 0; turn < 50_000; turn++) {
                    unsafe.getAndAddLong(unsafe.staticFieldBase(totalField), unsafe.staticFieldOffset(totalField), 3);
                    while (!unsafe.compareAndSwapObject(main, link, null, main)) Thread.yield();
                    main.count++;
                    unsafe.putOrderedObject(main, link, null);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(total + " " + unsafe.compareAndSwapInt(main, count, 200_000, 1) + " " + unsafe.compareAndSwapInt(main, count, 0, 2) + " " + main.count);

        unsafe.monitorEnter(main);
        System.out.println(Thread.holdsLock(main));
        unsafe.monitorExit(main);
        System.out.println(Thread.holdsLock(main));

        int[] swapped = new int[8];
        ByteBuffer direct = ByteBuffer.allocateDirect(32).order(ByteOrder.BIG_ENDIAN);
        for (int i = 0; i < 32; i++) direct.put(i, (byte) i);
        direct.asIntBuffer().get(swapped);
        System.out.println(Integer.toHexString(swapped[7]));
    }
}
