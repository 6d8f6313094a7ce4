import java.io.*;
import java.lang.instrument.Instrumentation;
import java.util.*;
import java.util.jar.*;

class Wide { long a, b, c, d; }
class ForBoot0 {}
class ForUser0 {}

public class Main {
    /** A jar with one class, which is on no path under that name. */
    static JarFile jarOf(String model, String name) throws IOException {
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream(name + ".jar"))) {
            out.putNextEntry(new JarEntry(name + ".class"));
            out.write(Agent.replace(Agent.bytesOf(model), model, name));
        }
        return new JarFile(name + ".jar");
    }

    public static void main(String[] args) throws Exception {
        Instrumentation agent = Agent.instrumentation;
        ClassLoader own = Main.class.getClassLoader();
        Runnable lambda = () -> {};
        Class<?>[] samples = { Main.class, Main[][].class, String.class, int[].class, int.class, lambda.getClass() };
        for (Class<?>[] listed : List.of(agent.getAllLoadedClasses(), agent.getInitiatedClasses(own), agent.getInitiatedClasses(null))) {
            Set<Class<?>> set = new HashSet<>(List.of(listed));
            System.out.println(Arrays.stream(samples).map(set::contains).toList());
        }

        System.out.println(agent.getObjectSize(new long[100]) - agent.getObjectSize(new long[0]));
        System.out.println(agent.getObjectSize(new Wide()) >= 8 + 4 * 8 && agent.getObjectSize(new Object()) <= 16);

        agent.appendToBootstrapClassLoaderSearch(jarOf("ForBoot0", "ForBoot1"));
        agent.appendToBootstrapClassLoaderSearch(jarOf("ForBoot0", "ForBoot2"));
        agent.appendToSystemClassLoaderSearch(jarOf("ForUser0", "ForUser1"));
        for (String name : List.of("ForBoot1", "ForBoot2", "ForUser1")) {
            ClassLoader loader = Class.forName(name).getClassLoader();
            System.out.println(name + " " + (loader == null ? "boot" : loader.getName()));
        }

        var value = String.class.getDeclaredField("value");
        System.out.println(value.trySetAccessible());
        agent.redefineModule(Object.class.getModule(), Set.of(), Map.of(), Map.of("java.lang", Set.of(Main.class.getModule())), Set.of(), Map.of());
        System.out.println(value.trySetAccessible());
    }
}
