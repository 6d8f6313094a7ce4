import java.io.*;
import java.lang.reflect.*;

/**
 * After some calls, JDK 17 gives a reflected member a generated class in a loader of its own. That class must find
 * the member's classes without asking their loader again, since this one would define them a second time.
 */
public class Main {
    public static class Plugin implements Serializable {
        public Plugin() {}

        public Plugin twin(Plugin other) { return other; }
    }

    static class Forgetful extends ClassLoader {
        int requests;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals("Main$Plugin")) return super.loadClass(name, resolve);
            requests++;
            try (InputStream in = Main.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Forgetful loader = new Forgetful();
        Class<?> plugin = loader.loadClass("Main$Plugin");
        Constructor<?> constructor = plugin.getConstructor();
        Method twin = plugin.getMethod("twin", plugin);
        int same = 0;
        for (int i = 0; i < 40; i++) {
            Object made = constructor.newInstance();
            if (twin.invoke(made, made) == made) same++;
        }
        System.out.println(same + " calls");

        // Deserialization makes such a class at once.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(constructor.newInstance());
        }
        ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override protected Class<?> resolveClass(ObjectStreamClass description) { return plugin; }
        };
        System.out.println("read back: " + plugin.isInstance(in.readObject()));
        System.out.println("requests: " + loader.requests);
    }
}
