// Switches on types, with guards, null, constants and enums.
import java.util.List;

public class Main {
    sealed interface Token permits Sign, Word {}
    enum Sign implements Token { PLUS, MINUS }
    record Word(String text) implements Token {}

    static class Untouched {
        static { System.out.println("a label initializes nothing"); }
    }

    static String kind(Object value) {
        return switch (value) {
            case null -> "null";
            case Untouched untouched -> "untouched";
            case Integer number when number > 9 -> "large";
            case Integer number when number < 0 -> "negative";
            case Number number -> "number";
            case String text when text.isEmpty() -> "empty";
            case CharSequence text -> "text";
            case int[] ints -> "ints";
            case Object[] objects -> "objects";
            default -> "other";
        };
    }

    static String word(String text) {
        return switch (text) {
            case "yes", "\ud800" -> "constant";
            case String other when other.length() > 3 -> "long";
            case "no" -> "negative";
            case String other -> "short";
        };
    }

    static String number(Integer value) {
        return switch (value) {
            case 1, 2 -> "few";
            case Integer other when other % 2 == 0 -> "even";
            default -> "odd";
        };
    }

    static String token(Token token) {
        return switch (token) {
            case Sign.PLUS -> "+";
            case Sign sign -> "sign";
            case Word word -> word.text();
        };
    }

    static String sign(Sign sign) {
        return switch (sign) {
            case PLUS -> "plus";
            case Sign other -> "other";
        };
    }

    public static void main(String[] args) {
        Object[] values = {null, 10, -1, 3, 2.5, "", "a", new StringBuilder(), new int[0], new String[0], new long[0]};
        for (Object value : values) System.out.println(kind(value));
        for (String text : List.of("yes", "\ud800", "maybe", "no", "ok")) System.out.println(word(text));
        for (int value = 2; value < 5; value++) System.out.println(number(value));
        for (Token token : List.of(Sign.PLUS, Sign.MINUS, new Word("word"))) System.out.println(token(token));
        for (Sign sign : Sign.values()) System.out.println(sign(sign));
        try {
            word(null);
        } catch (NullPointerException e) {
            System.out.println("null without a case");
        }
    }
}
