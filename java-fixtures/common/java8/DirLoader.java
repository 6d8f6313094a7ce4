import java.io.File;
import java.io.IOException;
import java.nio.file.Files;

/** The loader of the folder above, for Java 8, whose loaders have no names of their own. */
class DirLoader extends ClassLoader {
    private final String name;

    DirLoader(String name, ClassLoader parent) {
        super(parent);
        this.name = name;
    }

    public String getName() {
        return name;
    }

    static File fileOf(String name) {
        return new File(System.getProperty("plugin.dir"), name.replace('.', '/') + ".class");
    }

    static byte[] bytesOf(String name) throws ClassNotFoundException {
        try {
            return Files.readAllBytes(fileOf(name).toPath());
        } catch (IOException e) {
            throw new ClassNotFoundException(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = bytesOf(name);
        return defineClass(name, bytes, 0, bytes.length);
    }
}
