import java.util.Arrays;
import java.util.function.Consumer;

/** What only JDK 8 asks its VM about the stack, about packages, and about a compiler. */
public class Main extends SecurityManager {
    @Override public void checkPermission(java.security.Permission permission) {
        if (permission instanceof java.security.AllPermission) throw new SecurityException();
    }

    void ask(String label) {
        Class<?> loaded = currentLoadedClass();
        System.out.println(label + ": " + classDepth("Main") + " " + classDepth("Plugin") + " " + classLoaderDepth() + " " + loaded
            + " " + (currentClassLoader() instanceof DirLoader) + " " + sun.reflect.Reflection.getCallerClass(2).getName());
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Consumer<Runnable> plugin = (Consumer<Runnable>) new DirLoader("plugin", Main.class.getClassLoader()).loadClass("Plugin").newInstance();
        Main manager = new Main();
        System.setSecurityManager(manager);
        manager.ask("alone");
        plugin.accept(() -> manager.ask("under a plugin"));

        Package lang = Package.getPackage("java.lang");
        System.out.println(lang.getSpecificationVersion() + " " + Package.getPackage("java.absent") + " " + Arrays.asList(Package.getPackages()).contains(lang));
        System.out.println(Compiler.compileClass(Main.class) + " " + Compiler.command("x") + " " + int[][].class.getComponentType() + " " + Main.class.getComponentType());
        System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getBootClassPath().contains("rt.jar") + " " + (sun.misc.Version.jvmMinorVersion() >= 0));
        System.out.println("backtrace: " + Arrays.toString(Throwable.class.getDeclaredFields()).contains("backtrace"));
        System.out.println(System.getProperty("java.vm.specification.version") + " " + System.getProperty("java.home").endsWith("/jre"));
    }
}
