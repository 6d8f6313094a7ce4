// What differs between JDKs: the names of lambda classes, and the library's frames below a call site.
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.function.*;

public class Main {
    record Holder(Object content, int number) {}

    static class AlwaysThrows {
        @Override public boolean equals(Object other) { throw new IllegalStateException("equals"); }
        @Override public int hashCode() { throw new IllegalStateException("hashCode"); }
        @Override public String toString() { throw new IllegalStateException("toString"); }
    }

    /** The compiler passes an Integer to a concatenation as it is. Older ones did that with any object. */
    static class Template implements Consumer<Object> {
        @Override public void accept(Object operand) {
            Integer failing = (Integer) operand;
            String text = "text";
            trace(() -> System.out.println("" + failing));
            trace(() -> System.out.println("<" + failing));
            trace(() -> System.out.println(failing + ">"));
            trace(() -> System.out.println(text + failing));
            trace(() -> System.out.println("<" + failing + ">" + text));
        }
    }

    /** Defines the template with another class, whose name is as long, in place of Integer. */
    static Object fromOlderCompiler() throws Exception {
        String file = new String(Main.class.getResourceAsStream("Main$Template.class").readAllBytes(), StandardCharsets.ISO_8859_1);
        byte[] bytes = file.replace("java/lang/Integer", "Main$AlwaysThrows").getBytes(StandardCharsets.ISO_8859_1);
        return MethodHandles.lookup().defineClass(bytes).getDeclaredConstructor().newInstance();
    }

    static void trace(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
    }

    static void traceChecked(Callable<?> action) {
        try {
            action.call();
        } catch (Exception e) {
            e.printStackTrace(System.out);
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Runnable first = () -> {};
        System.out.println(first.getClass().getName().replaceAll("0x\\p{XDigit}{16}$", "ADDRESS"));

        Object failing = new AlwaysThrows();
        trace(() -> System.out.println("<" + failing));
        ((Consumer<Object>) fromOlderCompiler()).accept(failing);

        Holder holder = new Holder(failing, 1);
        trace(holder::toString);
        trace(holder::hashCode);
        trace(() -> holder.equals(new Holder("text", 1)));

        Function<String, Integer> length = String::length;
        trace(() -> length.apply(null));

        Method toString = Object.class.getMethod("toString"), charAt = String.class.getMethod("charAt", int.class);
        traceChecked(() -> toString.invoke(failing));
        traceChecked(() -> charAt.invoke("text", "zero"));
        traceChecked(() -> charAt.invoke("text", (Object) null));
        traceChecked(() -> StringBuilder.class.getConstructor(String.class).newInstance(1));
        traceChecked(() -> Holder.class.getDeclaredField("number").get("text"));
    }
}
