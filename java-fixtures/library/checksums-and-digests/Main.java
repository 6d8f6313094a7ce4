import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.*;

/** Lengths around a block, around what the VM copies at once, and around what it does between two safepoints. */
public class Main {
    static final int[] LENGTHS = {0, 1, 7, 55, 56, 63, 64, 65, 127, 128, 129, 255, 256, 1000, 6143, 6144, 6145, 196_608, 196_609, 400_001};
    static final int[][] BAD_RANGES = {{-1, 1}, {0, -1}, {0, 201}, {200, 1}, {201, 0}, {1, Integer.MAX_VALUE}, {Integer.MAX_VALUE, 2}};
    static final byte[] DATA = Outcomes.bytes(400_010);

    public static void main(String[] args) throws Exception {
        for (Supplier<Checksum> kind : List.<Supplier<Checksum>>of(CRC32::new, CRC32C::new, Adler32::new)) checksum(kind.get());
        for (String name : "MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA-512/256 SHA3-256 SHA3-512".split(" ")) digest(name, DATA.length);
        digest("MD2", 1000);
        Outcomes.print();
    }

    static void checksum(Checksum sum) {
        String name = sum.getClass().getSimpleName();
        ByteBuffer direct = ByteBuffer.allocateDirect(DATA.length).put(DATA), heap = ByteBuffer.wrap(DATA, 2, DATA.length - 2).slice();
        for (int length : LENGTHS)
            for (int start : new int[] {0, 3}) {
                Outcomes.note(name + " of arrays", () -> { sum.update(DATA, start, length); sum.update(length); return sum.getValue(); });
                for (ByteBuffer buffer : List.of(direct, heap, heap.asReadOnlyBuffer()))
                    Outcomes.note(name + " of buffers", () -> { sum.update(buffer.limit(start + length).position(start)); return List.of(sum.getValue(), buffer.position()); });
            }
        for (int[] range : BAD_RANGES) Outcomes.note(name + " of bad ranges", () -> { sum.update(new byte[200], range[0], range[1]); return null; });
        Outcomes.note(name + " of bad ranges", () -> { sum.update(null, 0, 0); return null; });
        Outcomes.note(name + " of bad ranges", sum::getValue);
    }

    static void digest(String name, int longest) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int length : LENGTHS) {
            if (length > longest) break;
            Outcomes.note(name, () -> { digest.update(DATA, 0, length); return digest.digest(); });
            Outcomes.note(name, () -> {
                digest.update((byte) 1);
                digest.update(DATA, 5, length);
                MessageDigest copy = (MessageDigest) digest.clone();
                digest.update(DATA, 1, 70);
                return new byte[][] {digest.digest(), copy.digest()};
            });
        }
        for (int[] range : BAD_RANGES) Outcomes.note(name, () -> { digest.update(new byte[200], range[0], range[1]); return digest.digest(); });
    }
}
