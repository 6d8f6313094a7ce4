import java.util.List;

/** Searching and comparing in both encodings. Some UTF-16 texts hold a part's bytes, but across two characters. */
public class Main {
    static final String FILLER = "lorem ipsum ".repeat(11);
    static final List<String> TEXTS = List.of("", "a", "abcabc", "caf\u00e9", "\u0100", "a\u20acbc\u20acabc", "\u6100\u6200\u6300\u0100", "\u6100\u6200\u0100ab\u6100\u6200\u0100",
        "\ud83d\ude00x\ud83d\ude00", FILLER + "abc" + FILLER, FILLER + "\u20acabc" + FILLER, "\u20ac" + FILLER, FILLER + "\u20ac");
    static final List<String> PARTS = List.of("", "a", "ab", "abc", "bc", "\u00e9", "\u20ac", "\u20acabc", "\u6100\u6200", "\ude00x", "ipsum lorem", FILLER + "a", "\u0000");
    static final int[] CHARACTERS = {-1, 0, 'a', 'c', 'm', 0xe9, 0x161, 0x20ac, 0x6100, 0xd83d, 0x1f600, 0x10061};
    static final int[] STARTS = {Integer.MIN_VALUE, -1, 0, 1, 3, 5, 6, 7, 31, 32, 100, 132, 133, 268, Integer.MAX_VALUE};

    public static void main(String[] args) {
        for (String text : TEXTS) {
            for (int c : CHARACTERS) {
                Outcomes.note("character", () -> new int[] {text.indexOf(c), text.lastIndexOf(c)});
                for (int from : STARTS) Outcomes.note("character from", () -> new int[] {text.indexOf(c, from), text.lastIndexOf(c, from)});
            }
            StringBuilder builder = new StringBuilder(text).append("abc");
            builder.setLength(text.length());
            for (String part : PARTS) {
                Outcomes.note("text", () -> new int[] {text.indexOf(part), text.lastIndexOf(part), builder.indexOf(part)});
                for (int from : STARTS)
                    Outcomes.note("text from", () -> List.of(text.indexOf(part, from), text.lastIndexOf(part, from), builder.indexOf(part, from), text.startsWith(part, from)));
            }
            for (String other : TEXTS) Outcomes.note("compareTo", () -> text.compareTo(other));
            for (int from : STARTS)
                for (int to : STARTS) Outcomes.note("substring", () -> List.of(text.substring(from, to), text.substring(from, to) == text));
            Outcomes.note("null", () -> text.indexOf(null));
            Outcomes.note("null", () -> text.lastIndexOf(null, 1));
        }
        // A builder is searched in windows, and the part may lie across two.
        for (int before : new int[] {1529, 1530, 1531, 1535, 1536, 1537, 3070, 5000})
            Outcomes.note("long builder", () -> new StringBuilder("n".repeat(before)).append("needle").indexOf("needle"));
        Outcomes.print();
    }
}
