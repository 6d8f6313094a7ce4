// Every kind of operand, in Latin-1 and UTF-16 results.
public class Main {
    static final StringBuilder order = new StringBuilder();

    static Object noting(String name, String text) {
        return new Object() {
            @Override public String toString() {
                order.append(name);
                return text;
            }
        };
    }

    static void show(String text) {
        StringBuilder line = new StringBuilder();
        for (char c : text.toCharArray()) {
            if (c >= ' ' && c <= '~') line.append(c);
            else line.append('<').append(Integer.toHexString(c)).append('>');
        }
        // Equal strings have the same coder, so this fails if a Latin-1 result is stored as UTF-16.
        System.out.println(line.append(' ').append(text.equals(new String(text.toCharArray()))));
    }

    public static void main(String[] args) {
        for (long value : new long[] {0, -1, 9, 10, -128, 99999, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE}) {
            show(value + "|" + (int) value + "|" + (short) value + "|" + (byte) value + "|" + (value > 0));
            show("\u20ac" + value + (int) value + (value < 0));
        }
        for (char c : new char[] {'a', 0, '\u00ff', '\u0100', '\ud800'}) show("" + c + c + "\u00e9");
        for (double d : new double[] {0.5, -0.0, 1e21, Double.NaN}) show(d + " " + (float) d + ("" + d) + ("" + (float) d));

        String nothing = null, empty = "", wide = "\u4e16\ud83d\ude00";
        Object absent = null;
        Integer boxed = 7;
        char[] chars = null;
        show(nothing + nothing);
        show(nothing + absent + boxed + chars);
        show(empty + empty);
        show(wide + empty + "\u00e9" + nothing);
        show("\1" + empty + "\2" + wide + "\0\ud800");

        Object a = noting("a", "A"), b = noting("b", null), c = noting("c", wide);
        show("" + a);
        show("<" + b);
        show(c + ">");
        show(empty + a);
        show(c + "" + b + 1 + a + 2.5);
        System.out.println(order);

        String word = "word";
        boolean yes = true;
        System.out.println((word + empty == word) + " " + ("" + word == word) + " " + ("" + yes == "true"));

        String grown = "x";
        for (int i = 0; i < 21; i++) grown = grown + (i == 20 ? wide : empty) + grown;
        System.out.println(grown.length() + " " + grown.hashCode());
    }
}
