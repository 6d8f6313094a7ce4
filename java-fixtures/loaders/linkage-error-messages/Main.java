// A client runs against a later build of its library. Each kind of breakage has its own error and message.
public class Main {
    /** Takes the library from the plugin directory, and all else that isn't the JDK's from the class path. */
    static class Upgraded extends DirLoader {
        Upgraded() { super("upgraded", null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (fileOf(name).isFile()) return super.findClass(name);
            try {
                byte[] bytes = Main.class.getResourceAsStream(name.replace('.', '/') + ".class").readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        var client = (java.util.function.IntConsumer) new Upgraded().loadClass("Client").getConstructor().newInstance();
        for (int step = 0; step <= 15; step++) {
            try {
                client.accept(step);
                System.out.println(step + " passed");
            } catch (LinkageError e) {
                System.out.println(e.toString().replaceAll(" @\\p{XDigit}+", ""));
            }
        }
    }
}
