import com.jcraft.jzlib.*;
import java.io.*;

/** zlib's algorithms in Java: state machines, windows and checksums. */
public class Main {
    public static void main(String[] args) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 40_000; i++) text.append(Integer.toString(i * 7919 % 5003, 2 + i % 30)).append(i % 9 == 0 ? '\n' : ' ');
        byte[] plain = text.toString().getBytes();
        long total = 0;
        for (int round = 0; round < 6; round++) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = round % 2 == 0 ? new GZIPOutputStream(packed) : new DeflaterOutputStream(packed, new Deflater(round))) {
                out.write(plain);
            }
            for (int again = 0; again < 3; again++) {
                InputStream in = new ByteArrayInputStream(packed.toByteArray());
                total += (round % 2 == 0 ? new GZIPInputStream(in) : new InflaterInputStream(in)).readAllBytes().length;
            }
        }
        System.out.println(total);
    }
}
