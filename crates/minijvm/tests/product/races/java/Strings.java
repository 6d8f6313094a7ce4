import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/**
 * Threads share a StringBuilder, and make strings from arrays that others write. That may throw and give nonsense,
 * but each string must be whole, and no memory outside the shared objects may change.
 */
public class Strings extends Race {
    private static final char NARROW = 'a', WIDE = '\u0416';
    private static final String[] PIECES = {"a", "\u0416", "\u00e9", "plain text ".repeat(9), "\u0416\ud83d\ude00".repeat(20)};
    private static final byte GUARD = 0x5A;

    private volatile Shared shared;

    /** The guards are allocated between the other objects, where a write out of bounds would land. */
    private static final class Shared {
        final byte[][] guards = new byte[3][];
        final StringBuilder builder;
        final char[] chars;
        final byte[] bytes;

        Shared(int length) {
            builder = new StringBuilder(length);
            guards[0] = new byte[64];
            chars = new char[length];
            guards[1] = new byte[64];
            bytes = new byte[length];
            guards[2] = new byte[64];
            Arrays.fill(chars, NARROW);
            for (byte[] guard : guards) Arrays.fill(guard, GUARD);
        }

        void checkGuards() {
            for (byte[] guard : guards) {
                check(guard.length == 64, "a neighbouring array changed its length");
                for (byte element : guard) check(element == GUARD, "a neighbouring array was overwritten");
            }
        }
    }

    @Override
    void run() throws InterruptedException {
        Team team = new Team(teamSize());
        Random[] randoms = new Random[team.size];
        Arrays.setAll(randoms, member -> new Random(random.nextLong()));
        team.playFor(milliseconds, member -> {
            if (member == 0) shared = new Shared(1 + random.nextInt(pick(8, 40, 300)));
            team.meet();
            // A few operations, repeated, meet each other more often than many would.
            int[] operations = {randoms[member].nextInt(24), randoms[member].nextInt(24), randoms[member].nextInt(24)};
            for (int i = 0; i < 30; i++) {
                try {
                    operate(shared, operations[i % operations.length], randoms[member].nextInt(1 << 16));
                } catch (RuntimeException allowed) {
                    // Neither class promises anything to threads that race.
                }
            }
            shared.checkGuards();
        });
    }

    private static void operate(Shared shared, int operation, int number) {
        StringBuilder builder = shared.builder;
        String piece = PIECES[number % PIECES.length];
        int index = number % shared.chars.length;
        switch (operation) {
            case 0 -> builder.append(piece);
            case 1 -> builder.append(number % 8 == 0 ? WIDE : NARROW);
            case 2 -> builder.append(number).append((long) number << 30);
            case 3 -> builder.append(shared.chars);
            case 4 -> builder.append(number % 2 == 0).append((Object) null);
            case 5 -> builder.insert(0, piece);
            case 6 -> builder.setLength(index);
            case 7 -> builder.trimToSize();
            case 8 -> builder.delete(0, index);
            case 9 -> builder.reverse();
            case 10 -> builder.setCharAt(index, WIDE);
            case 11 -> builder.charAt(builder.length() - 1);
            case 12 -> builder.indexOf(piece);
            case 13 -> builder.getChars(0, builder.length(), new char[builder.length()], 0);
            case 14 -> checkWhole(builder.toString());
            case 15 -> checkWhole(builder.substring(index));
            case 16 -> checkWhole(new StringBuilder(piece).append(builder) + piece);
            case 17 -> piece.contentEquals(builder);
            case 18, 19 -> {
                shared.chars[index] = WIDE;
                shared.bytes[index] = (byte) 0xD0;
                delay(number % 32);
                shared.chars[index] = NARROW;
                shared.bytes[index] = NARROW;
            }
            case 20, 21 -> {
                String text = new String(shared.chars);
                check(text.length() == shared.chars.length, "a string has not the length of its char[]");
                for (char c : text.toCharArray()) {
                    if (c != NARROW && c != WIDE) throw new AssertionError("char " + (int) c + " was never stored");
                }
            }
            case 22 -> checkWhole(new String(shared.bytes, StandardCharsets.UTF_8));
            default -> checkWhole(new String(shared.bytes, StandardCharsets.US_ASCII));
        }
    }

    private static void checkWhole(String text) {
        char[] chars = text.toCharArray();
        check(chars.length == text.length(), "a string has two lengths");
        for (int i = 0; i < chars.length; i += 7) check(chars[i] == text.charAt(i), "a string has two contents");
    }
}
