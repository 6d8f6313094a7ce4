import com.sun.jna.*;
import java.util.Arrays;

/** JNA calls C and is called back. Its library also watches each thread that it was called on until that ends. */
public class Main {
    public interface C extends Library {
        interface Comparison extends Callback {
            int invoke(Pointer left, Pointer right);
        }

        int strlen(String text);

        void qsort(int[] elements, long count, long size, Comparison comparison);
    }

    public static void main(String[] args) {
        C c = Native.load("c", C.class);
        int[] numbers = {3, 1, 2};
        c.qsort(numbers, 3, 4, (left, right) -> left.getInt(0) - right.getInt(0));
        System.out.println(c.strlen("four") + " " + Arrays.toString(numbers));
    }
}
