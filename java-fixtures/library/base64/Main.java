import java.nio.ByteBuffer;
import java.util.*;

/** Each alphabet at odd lengths, and a stray byte at each place where decoding could stop early. */
public class Main {
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 6, 56, 57, 58, 200, 1535, 1536, 1537, 6144, 6146, 196_608, 200_002};

    public static void main(String[] args) {
        check("basic", Base64.getEncoder(), Base64.getDecoder());
        check("unpadded", Base64.getEncoder().withoutPadding(), Base64.getDecoder());
        check("url", Base64.getUrlEncoder(), Base64.getUrlDecoder());
        check("mime", Base64.getMimeEncoder(), Base64.getMimeDecoder());
        check("mime of one line", Base64.getEncoder(), Base64.getMimeDecoder());
        check("wrong alphabet", Base64.getUrlEncoder(), Base64.getDecoder());
        Outcomes.print();
    }

    static void check(String name, Base64.Encoder encoder, Base64.Decoder decoder) {
        for (int length : LENGTHS) {
            byte[] bytes = Outcomes.bytes(length), digits = encoder.encode(bytes);
            Outcomes.note(name, () -> digits);
            Outcomes.note(name, () -> decoder.decode(digits));
            Outcomes.note(name + ", offset", () -> decoder.decode(encoder.encode(ByteBuffer.wrap(bytes, 1, length - 1))));
            Outcomes.note(name + ", no room", () -> encoder.encode(bytes, new byte[length]));
            Outcomes.note(name + ", no room", () -> decoder.decode(digits, new byte[length / 2]));
        }
        byte[] digits = encoder.encode(Outcomes.bytes(1600));
        for (int place : new int[] {0, 1, 2, 3, 4, 31, 32, 75, 79, 80, 2046, 2047, 2048, 2049, digits.length - 5, digits.length - 1})
            for (char stray : "=\n-+\u00e9\u0000".toCharArray()) {
                byte[] damaged = digits.clone();
                damaged[place] = (byte) stray;
                Outcomes.note(name + ", stray byte", () -> {
                    byte[] room = new byte[1700];
                    try {
                        return new Object[] {decoder.decode(damaged, room), room};
                    } catch (IllegalArgumentException e) {
                        return new Object[] {e.getMessage(), room};
                    }
                });
            }
        Outcomes.note(name + ", in place", () -> new Object[] {decoder.decode(digits, digits), digits});
    }
}
