import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;

/** An agent that hands its powers to the program, with ways to make new versions of a class. */
public class Agent {
    public static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    /** The class file of a class on the class path or in the JDK. */
    public static byte[] bytesOf(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] piece = new byte[8192];
            for (int size; (size = in.read(piece)) > 0; ) bytes.write(piece, 0, size);
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces text in a class file by other text of the same length. */
    public static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The class called {@code variant} as a new version of {@code target}. Their names have the same length. */
    public static ClassDefinition as(Class<?> target, String variant) {
        return new ClassDefinition(target, replace(bytesOf(variant), variant, target.getName()));
    }

    public static void redefine(ClassDefinition... definitions) {
        try {
            instrumentation.redefineClasses(definitions);
        } catch (Exception e) {
            throw e instanceof RuntimeException ? (RuntimeException) e : new IllegalStateException(e.getClass().getName());
        }
    }

    public static void redefine(Class<?> target, String variant) {
        redefine(as(target, variant));
    }
}
