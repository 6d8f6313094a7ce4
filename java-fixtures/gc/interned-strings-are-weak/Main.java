// Far more interned text than the heap holds, beside a few strings that stay the same objects throughout.
public class Main {
    public static void main(String[] args) {
        String padding = "x".repeat(400), kept = (padding + "\u20ac").intern();
        for (int i = 0; i < 100_000; i++) padding.concat(Integer.toString(i)).intern();
        System.out.println((kept == (padding + "\u20ac").intern()) + " " + ("caf\u00e9" == new String("caf\u00e9").intern()));
    }
}
