import java.io.InputStream;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** A security manager is asked about the package of each class that code names, however the name gets resolved. */
@SuppressWarnings("removal")
public class Main {
    public static class Instruction implements Callable<Object> {
        public Object call() { return new java.util.zip.CRC32().getValue(); }
    }

    public static class ArrayType implements Callable<Object> {
        public Object call() { return new java.util.zip.CRC32[1][1].length; }
    }

    public static class Subclass extends java.util.zip.CRC32 {}

    public static class ByName implements Callable<Object> {
        public Object call() throws Exception { return Class.forName("java.util.zip.CRC32").getSimpleName(); }
    }

    public static class Reflected implements Callable<Object> {
        public java.util.zip.CRC32 field;

        public Object call() { return getClass().getFields().length; }
    }

    public static class Reference implements Callable<Object> {
        public Object call() { return ((Supplier<Object>) java.util.zip.CRC32::new) != null; }
    }

    public static class Innocent implements Callable<Object> {
        public Object call() {
            Supplier<String> text = () -> "fine " + new ArrayList<>().size();
            return text.get();
        }
    }

    /** Its own code names classes that nothing has resolved yet, which raises the question inside the answer. */
    static class Guard extends SecurityManager {
        @Override public void checkPermission(java.security.Permission permission) {}

        @Override public void checkPackageAccess(String name) {
            if (name.equals("java.util.zip")) throw new SecurityException(name);
        }
    }

    static class Plugins extends ClassLoader {
        Plugins() { super(null); }

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static void main(String[] args) throws Exception {
        System.setSecurityManager(new Guard());
        for (String name : List.of("Instruction", "ArrayType", "Subclass", "ByName", "Reflected", "Reference", "Innocent")) {
            try (InputStream in = Main.class.getResourceAsStream("Main$" + name + ".class")) {
                Object plugin = new Plugins().define(in.readAllBytes()).getConstructor().newInstance();
                System.out.println(name + ": " + ((Callable<?>) plugin).call());
            } catch (SecurityException | BootstrapMethodError e) {
                System.out.println(name + ": " + e);
            }
        }
    }
}
