import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;

/** Makes copies of the class {@code Sites} whose instructions have never run, and which can be unloaded. */
enum Copier {
    /** Only {@code Sites} is new. */
    HIDDEN_CLASS,
    /** A new loader defines {@code Sites} and the classes named {@code Own...}. */
    OWN_CLASSES,
    /** It also defines their supertypes and the other receivers, named {@code Common...}. */
    ALL_CLASSES;

    private static final Map<String, byte[]> FILES = new HashMap<>();

    void initializeCopy() throws ReflectiveOperationException {
        if (this == HIDDEN_CLASS) {
            MethodHandles.lookup().defineHiddenClass(classFile("Sites"), true);
        } else {
            Class.forName("Sites", true, new Loader(this == ALL_CLASSES));
        }
    }

    private static synchronized byte[] classFile(String name) {
        return FILES.computeIfAbsent(name, absent -> {
            try (InputStream file = Copier.class.getResourceAsStream(name + ".class")) {
                return file.readAllBytes();
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    private static final class Loader extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        private final boolean definesCommon;

        Loader(boolean definesCommon) {
            this.definesCommon = definesCommon;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            boolean isMine = name.equals("Sites") || name.startsWith("Own") || definesCommon && name.startsWith("Common");
            if (!isMine) return super.loadClass(name, resolve);
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) return loaded;
                byte[] file = classFile(name);
                return defineClass(name, file, 0, file.length);
            }
        }
    }
}
