import java.io.*;
import org.tukaani.xz.*;

/** Compression: arrays, bits and small methods. */
public class Main {
    public static void main(String[] args) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (PrintStream out = new PrintStream(new XZOutputStream(packed, new LZMA2Options(4)))) {
            for (int i = 0; i < 9000; i++) out.println("entry " + i * 7919 % 1009 + " of " + Integer.toHexString(i * i));
        }
        long total = packed.size();
        for (int round = 0; round < 8; round++)
            total += new XZInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes().length;
        System.out.println(total);
    }
}
