// Two loaders each define their own Plugin, and share Main through their parent.
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

public class Main {
    public static int loaded;

    public static void main(String[] args) throws Exception {
        URL[] folder = {Path.of(System.getProperty("plugin.dir")).toUri().toURL()};
        Class.forName("Plugin", true, new URLClassLoader(folder));
        Class.forName("Plugin", true, new URLClassLoader(folder));
        Class.forName("Plugin", false, new URLClassLoader("spare", folder, null));
        System.out.println(loaded);
    }
}
