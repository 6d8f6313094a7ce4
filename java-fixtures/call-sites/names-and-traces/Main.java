// What differs between JDKs: the names of lambda classes, and the library's frames below a call site.
import java.util.function.Function;

public class Main {
    record Holder(Object content, int number) {}

    static class Failing {
        @Override public boolean equals(Object other) { throw new IllegalStateException("equals"); }
        @Override public int hashCode() { throw new IllegalStateException("hashCode"); }
        @Override public String toString() { throw new IllegalStateException("toString"); }
    }

    static void trace(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
    }

    public static void main(String[] args) {
        Runnable first = () -> {};
        System.out.println(first.getClass().getName().replaceAll("0x\\p{XDigit}{16}$", "ADDRESS"));

        Object failing = new Failing();
        String text = "text";
        trace(() -> System.out.println("" + failing));
        trace(() -> System.out.println("<" + failing));
        trace(() -> System.out.println(text + failing));
        trace(() -> System.out.println("<" + failing + ">" + text));

        Holder holder = new Holder(failing, 1);
        trace(holder::toString);
        trace(holder::hashCode);
        trace(() -> holder.equals(new Holder(text, 1)));

        Function<String, Integer> length = String::length;
        trace(() -> length.apply(null));
    }
}
