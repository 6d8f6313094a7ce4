import java.io.InputStream;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.*;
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
        static volatile boolean isLenient;

        @Override public void checkPermission(java.security.Permission permission) {}

        @Override public void checkPackageAccess(String name) {
            if (name.equals("java.util.zip") && !isLenient) throw new SecurityException(name);
        }
    }

    static class Plugins extends ClassLoader {
        Plugins() { super(null); }

        Object run(String name, ProtectionDomain domain) throws Exception {
            try (InputStream in = Main.class.getResourceAsStream("Main$" + name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return ((Callable<?>) defineClass(null, bytes, 0, bytes.length, domain).getConstructor().newInstance()).call();
            } catch (SecurityException | BootstrapMethodError e) {
                return e;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Plugins early = new Plugins();
        early.run("Instruction", null);
        System.setSecurityManager(new Guard());
        for (String name : List.of("Instruction", "ArrayType", "Subclass", "ByName", "Reflected", "Reference", "Innocent")) {
            System.out.println(name + ": " + new Plugins().run(name, null));
        }
        System.out.println("named before there was a manager: " + early.run("ArrayType", null));
        System.out.println("by another domain: " + early.run("ByName", new ProtectionDomain(null, null)));

        // Three domains of one loader get their grants at once, and each keeps its own.
        Set<Object> answers = new HashSet<>();
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (int round = 0; round < 50; round++) {
            Plugins shared = new Plugins();
            List<Callable<Object>> first = new ArrayList<>(), second = new ArrayList<>();
            for (String names : List.of("Instruction ArrayType", "Reflected ByName", "Innocent Reference")) {
                ProtectionDomain domain = new ProtectionDomain(null, null);
                first.add(() -> shared.run(names.split(" ")[0], domain));
                second.add(() -> names + ": " + shared.run(names.split(" ")[1], domain));
            }
            Guard.isLenient = true;
            pool.invokeAll(first);
            Guard.isLenient = false;
            for (Future<Object> answer : pool.invokeAll(second)) answers.add(answer.get());
        }
        pool.shutdown();
        new TreeSet<>(answers).forEach(System.out::println);
    }
}
