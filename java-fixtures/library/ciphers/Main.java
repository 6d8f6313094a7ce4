import java.nio.ByteBuffer;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** AES in each mode and key size: whole, in odd parts, in place and overlapping. DES shares the modes' code. */
public class Main {
    static final int[] LENGTHS = {0, 1, 15, 16, 17, 32, 100, 1024, 1025, 6144, 6161};
    static final int LONG = 200_003;
    static final byte[] DATA = Outcomes.bytes(LONG);

    public static void main(String[] args) {
        for (int keySize : new int[] {16, 24, 32})
            for (String mode : "ECB/PKCS5Padding CBC/PKCS5Padding CBC/NoPadding CTR/NoPadding GCM/NoPadding CTS/NoPadding CFB/NoPadding".split(" ")) {
                for (int length : LENGTHS) check("AES/" + mode, keySize, length);
                if (keySize == 32 && mode.matches("ECB.*|CBC/P.*|CTR.*|GCM.*")) check("AES/" + mode, keySize, LONG);
            }
        for (String mode : new String[] {"DES/CBC/PKCS5Padding", "DES/CTR/NoPadding"}) check(mode, 8, 100);
        Outcomes.note("forged", () -> {
            byte[] sealed = cipher("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, 16).doFinal(DATA, 0, 100);
            sealed[50] ^= 1;
            return cipher("AES/GCM/NoPadding", Cipher.DECRYPT_MODE, 16).doFinal(sealed);
        });
        Outcomes.note("new key", () -> {
            Cipher cipher = cipher("AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, 16);
            byte[] first = cipher.doFinal(DATA, 0, 32);
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(Outcomes.bytes(24), "AES"));
            return cipher.doFinal(first);
        });
        Outcomes.print();
    }

    static Cipher cipher(String name, int direction, int keySize) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        // A counter that starts here carries through all its bytes.
        byte[] start = new byte[cipher.getBlockSize()];
        Arrays.fill(start, (byte) 0xff);
        start[start.length - 1] = (byte) 0xfd;
        var parameters = name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, start, 0, 12) : new IvParameterSpec(start);
        cipher.init(direction, new SecretKeySpec(Outcomes.bytes(keySize), name.substring(0, 3)), parameters);
        if (name.contains("GCM")) cipher.updateAAD(DATA, 1, 37);
        return cipher;
    }

    static void check(String name, int keySize, int length) {
        Outcomes.note(name, () -> {
            byte[] sealed = cipher(name, Cipher.ENCRYPT_MODE, keySize).doFinal(DATA, 0, length);
            return new byte[][] {sealed, cipher(name, Cipher.DECRYPT_MODE, keySize).doFinal(sealed)};
        });
        if (keySize == 24 || name.contains("CTS")) return;
        Outcomes.note(name + " in parts", () -> {
            Cipher cipher = cipher(name, Cipher.ENCRYPT_MODE, keySize);
            byte[] sealed = new byte[length + 40];
            int written = 3;
            for (int done = 0, part = 1; done < length; done += part, part = part * 3 + 2)
                written += cipher.update(DATA, done, Math.min(part, length - done), sealed, written);
            cipher.doFinal(sealed, written);
            return sealed;
        });
        for (int to : new int[] {0, 20, 25})
            Outcomes.note(name + " overlapping", () -> {
                byte[] both = Arrays.copyOf(DATA, length + 80);
                int size = cipher(name, Cipher.ENCRYPT_MODE, keySize).doFinal(both, 20, length, both, to);
                byte[] sealed = Arrays.copyOfRange(both, to, to + size);
                size = cipher(name, Cipher.DECRYPT_MODE, keySize).doFinal(both, to, size, both, 20);
                return new byte[][] {sealed, Arrays.copyOfRange(both, 20, 20 + size)};
            });
        Outcomes.note(name + " of buffers", () -> {
            ByteBuffer sealed = ByteBuffer.allocateDirect(length + 32);
            cipher(name, Cipher.ENCRYPT_MODE, keySize).doFinal(ByteBuffer.wrap(DATA, 0, length), sealed);
            return sealed.flip();
        });
        if (length != 32) return;
        Outcomes.note(name + " of bad ranges", () -> cipher(name, Cipher.ENCRYPT_MODE, keySize).doFinal(DATA, LONG - 16, 32));
        Outcomes.note(name + " of bad ranges", () -> cipher(name, Cipher.ENCRYPT_MODE, keySize).doFinal(DATA, 0, 32, new byte[40], 9));
    }
}
