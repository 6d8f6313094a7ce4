import java.lang.reflect.Array;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Making strings from strings, characters and builders: the result, and whether it is the original. */
public class Main {
    static final List<String> TEXTS = List.of("", " \t", "a", "TITLE", "title", " Mixed Case\n", "@[`{", "`{@[", "caf\u00e9", "CAF\u00c9", "\u00df\u00ff\u00b5", "\u00d7", "\u00f7",
        "\u0131\u20ac t", "a/b/c/".repeat(7), "\u20ac".repeat(17), "x".repeat(40_000));
    static final int[] INDEXES = {Integer.MIN_VALUE, -1, 0, 1, 4, 5, 17, 33, Integer.MAX_VALUE};

    public static void main(String[] args) {
        for (String text : TEXTS) {
            edit("trim", text, text::trim);
            for (String language : List.of("", "en", "tr", "az", "lt")) {
                edit("toLowerCase", text, () -> text.toLowerCase(Locale.forLanguageTag(language)));
                edit("toUpperCase", text, () -> text.toUpperCase(Locale.forLanguageTag(language)));
            }
            edit("no locale", text, () -> text.toLowerCase(null));
            for (char old : "/a\u00e9\u20ac".toCharArray())
                for (char replacement : ".a\u20ac".toCharArray()) edit("replace", text, () -> text.replace(old, replacement));
            Outcomes.note("characters", () -> new Object[] {text.toCharArray(), new String(text.toCharArray()), text.getBytes(StandardCharsets.ISO_8859_1)});
            Outcomes.note("encoder", () -> StandardCharsets.ISO_8859_1.newEncoder().encode(CharBuffer.wrap(text.toCharArray())));
            Outcomes.note("compressed", () -> ("\u20ac" + text).substring(1).equals(text));
            if (text.length() > 100) continue;
            for (String other : TEXTS) {
                edit("concat", text, () -> text.concat(other));
                Outcomes.note("equalsIgnoreCase", () -> List.of(text.equalsIgnoreCase(other), text.equalsIgnoreCase(null)));
                for (int i : INDEXES)
                    Outcomes.note("regionMatches", () -> List.of(text.regionMatches(i, other, i, 1), text.regionMatches(true, 0, other, 0, i), text.regionMatches(true, 1, other, i, 0),
                        text.regionMatches(false, 0, other, 0, i)));
            }
            for (int i : INDEXES)
                for (int j : INDEXES) {
                    Outcomes.note("from characters", () -> new String(text.toCharArray(), i, j));
                    char[] room = new char[34];
                    Outcomes.note("getChars", () -> { text.getChars(i, j, room, 2); return null; });
                    Outcomes.note("getChars", () -> room);
                    Outcomes.note("append part", () -> new StringBuilder("ab").append(text, i, j).append(new StringBuilder(text), i, j).toString());
                    Outcomes.note("setLength", () -> { var builder = new StringBuilder(text); builder.setLength(Math.min(i, 50)); return builder + "" + builder.charAt(j); });
                }
        }
        StringBuilder growing = new StringBuilder(0);
        for (int i = 0; i < 300; i++) {
            int length = i;
            Outcomes.note("capacity", () -> growing.append("y".repeat(length * length % 97)).append('c').append(length).append(-1L << length).capacity());
        }
        Outcomes.note("capacity", growing::toString);
        for (long value : new long[] {Long.MIN_VALUE, Integer.MIN_VALUE, -1, 0, 9, 10, Long.MAX_VALUE})
            Outcomes.note("decimal", () -> List.of(Long.toString(value), Integer.toString((int) value)));
        for (Object array : List.of(new String[] {"a", null}, new Object[2], new byte[] {-1, 2}, new boolean[2], new int[] {3, 4}, new long[] {5, 6}, new double[] {7, 8}, "text"))
            for (int i : INDEXES) {
                for (Object value : Arrays.asList("b", 1, null)) Outcomes.note("reflective set", () -> { Array.set(array, i, value); return Array.get(array, i); });
                Outcomes.note("reflective get", () -> Array.getByte(array, i));
                Outcomes.note("reflective get", () -> Array.getInt(array, i));
                Outcomes.note("reflective get", () -> List.of(Array.getLong(array, i), Array.getDouble(array, i)));
            }
        Outcomes.print();
    }

    static void edit(String name, String original, java.util.function.Supplier<String> edit) {
        Outcomes.note(name, () -> {
            String result = edit.get();
            return List.of(result, result == original && !result.isEmpty());
        });
    }
}
