import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Inflating in pieces of any size, between arrays and direct buffers, with dictionaries, and from damaged data. */
public class Main {
    static final byte[] DICTIONARY = "the quick brown fox".getBytes();

    public static void main(String[] args) throws Exception {
        for (boolean raw : new boolean[] {false, true}) {
            for (int size : new int[] {0, 1, 300, 16384, 100_000})
                for (int level : new int[] {0, 6}) wholeStreams(text(size), level, raw);
            dictionary(raw);
        }
        damage();
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (int size : new int[] {50_000, 7}) {
            try (var out = new GZIPOutputStream(members)) {
                out.write(text(size));
            }
        }
        System.out.println(new GZIPInputStream(new ByteArrayInputStream(members.toByteArray())).readAllBytes().length);
    }

    static byte[] text(int size) {
        byte[] text = new byte[size];
        Random random = new Random(size);
        for (int i = 0; i < size; i++) text[i] = i > 40 && i % 64 < 40 ? text[i - 37] : (byte) ('a' + random.nextInt(26));
        return text;
    }

    static byte[] deflate(byte[] text, int level, boolean raw, byte[] dictionary) {
        Deflater deflater = new Deflater(level, raw);
        if (dictionary != null) deflater.setDictionary(dictionary);
        deflater.setInput(text);
        deflater.finish();
        byte[] packed = new byte[text.length + 1000];
        int length = 0;
        while (!deflater.finished()) length += deflater.deflate(packed, length, packed.length - length);
        return Arrays.copyOf(packed, length);
    }

    static ByteBuffer buffer(int size, boolean direct) {
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size + 3).position(3).slice();
    }

    /** One inflater is reset for each way. Five bytes follow the stream, and must be left over. */
    static void wholeStreams(byte[] text, int level, boolean raw) throws DataFormatException {
        byte[] packed = deflate(text, level, raw, null);
        Inflater inflater = new Inflater(raw);
        Set<String> outcomes = new TreeSet<>();
        for (int kinds = 0; kinds < 4; kinds++) {
            for (int[] steps : new int[][] {{1 << 20, 1 << 20}, {7, 1 << 20}, {1 << 20, 61}, {9000, 17_000}}) {
                ByteBuffer in = buffer(packed.length + 5, kinds % 2 == 1).put(packed).clear().limit(0);
                ByteBuffer out = buffer(text.length + 1, kinds / 2 == 1);
                inflater.reset();
                inflater.setInput(in);
                while (!inflater.finished()) {
                    if (inflater.needsInput()) in.limit(Math.min(in.capacity(), in.limit() + steps[0]));
                    inflater.inflate(out.limit(Math.min(out.capacity(), out.position() + steps[1])));
                }
                boolean isCounted = inflater.getBytesRead() == packed.length && in.position() == packed.length;
                outcomes.add(out.flip().equals(ByteBuffer.wrap(text)) + " " + isCounted + " " + (raw ? 0 : inflater.getAdler()));
            }
        }
        // With room for all of the text and no more, one call gives it and finishes.
        inflater.reset();
        inflater.setInput(packed);
        System.out.println(outcomes + " " + inflater.inflate(new byte[text.length]) + " " + inflater.finished());
        inflater.end();
    }

    static void dictionary(boolean raw) throws DataFormatException {
        Inflater inflater = new Inflater(raw);
        byte[] out = new byte[100];
        inflater.setInput(deflate("the quick brown dog".getBytes(), 6, raw, DICTIONARY));
        if (!raw) {
            attempt("too early", () -> inflater.setDictionary(DICTIONARY));
            System.out.println(inflater.inflate(out) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
            attempt("wrong dictionary", () -> inflater.setDictionary(new byte[3]));
        }
        inflater.setDictionary(buffer(DICTIONARY.length, raw).put(DICTIONARY).flip());
        System.out.println(new String(out, 0, inflater.inflate(out)) + " " + inflater.finished() + " " + (raw ? 0 : inflater.getAdler()));
    }

    static void damage() {
        byte[] packed = deflate(text(300), 6, false, null), badSum = packed.clone();
        badSum[badSum.length - 1]++;
        List<byte[]> streams = new ArrayList<>(List.of(badSum, Arrays.copyOf(packed, 50)));
        for (String hex : List.of("7800", "7709", "8898", "789c07", "789c010100ffff", "789cfdffff", "789c0500000000", "789c030200", "789c1b03"))
            for (int padding : new int[] {0, 100}) streams.add(HexFormat.of().parseHex(hex + "00".repeat(padding)));
        for (byte[] stream : streams) {
            Inflater inflater = new Inflater();
            inflater.setInput(stream);
            for (String call : List.of("first", "again")) attempt(call, () -> inflater.inflate(new byte[1000]));
            System.out.println(inflater.finished() + " " + (stream == badSum ? inflater.getBytesWritten() : 0));
        }
    }

    interface Action {
        void run() throws DataFormatException;
    }

    static void attempt(String what, Action action) {
        try {
            action.run();
            System.out.println(what + ": accepted");
        } catch (DataFormatException e) {
            System.out.println(what + ": " + e);
        } catch (IllegalArgumentException e) {
            System.out.println(what + ": " + e.getClass());
        }
    }
}
