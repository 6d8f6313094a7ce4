import java.lang.module.*;
import java.util.*;

/** Only the bootstrap and platform loaders may hold java.base, or a module with a package under java. */
public class Main {
    record Only(ModuleReference module) implements ModuleFinder {
        @Override public Optional<ModuleReference> find(String name) {
            return findAll().stream().filter(it -> it.descriptor().name().equals(name)).findAny();
        }

        @Override public Set<ModuleReference> findAll() { return Set.of(module); }
    }

    static void define(String name, String packageName) {
        ModuleDescriptor descriptor = ModuleDescriptor.newModule(name).packages(Set.of(packageName)).build();
        ModuleFinder finder = new Only(new ModuleReference(descriptor, null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        });
        Configuration resolved = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
        ClassLoader loader = new ClassLoader("plugins", null) {};
        String outcome = "defined";
        try {
            ModuleLayer.boot().defineModules(resolved, module -> loader);
        } catch (LayerInstantiationException e) {
            outcome = e.getMessage().replaceAll("@\\w+", "@id");
        }
        System.out.println(name + "/" + packageName + ": " + outcome);
    }

    public static void main(String[] args) {
        for (String name : List.of("java", "java.more", "javax.more", "javanese", "my.java")) define("plugin", name);
        define("java.plugin", "p");
        define("java.base", "p");
    }
}
