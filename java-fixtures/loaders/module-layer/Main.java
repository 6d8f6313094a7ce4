// Bytecode in a named module may use only what its module reads and the other exports, as a controller changes both.
import java.lang.module.*;
import java.util.*;

public class Main {
    static ModuleReference module(String name) {
        return new ModuleReference(ModuleDescriptor.newModule(name).version("1.2").packages(Set.of(name)).exports(name, Set.of("absent")).build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
    }

    static ModuleLayer.Controller layer(ClassLoader loader) {
        Map<String, ModuleReference> modules = Map.of("shop", module("shop"), "stock", module("stock"));
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(modules.get(name)); }
            public Set<ModuleReference> findAll() { return Set.copyOf(modules.values()); }
        };
        Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), modules.keySet());
        return ModuleLayer.defineModules(graph, List.of(ModuleLayer.boot()), name -> loader);
    }

    static void attempt(boolean reads, boolean exports) throws Exception {
        ClassLoader loader = new DirLoader("layer", null);
        ModuleLayer.Controller controller = layer(loader);
        Module shop = controller.layer().findModule("shop").get(), stock = controller.layer().findModule("stock").get();
        controller.addExports(shop, "shop", Main.class.getModule());
        if (reads) controller.addReads(shop, stock);
        if (exports) controller.addExports(stock, "stock", shop);
        Object till = loader.loadClass("shop.Till").getConstructor().newInstance();
        try {
            System.out.println(till + " in " + till.getClass().getModule());
            System.out.println((String) till);
        } catch (IllegalAccessError | ClassCastException e) {
            System.out.println(e.getMessage().replaceAll(" @\\p{XDigit}+", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        attempt(false, true);
        attempt(true, false);
        attempt(true, true);

        ClassLoader used = new DirLoader("used", null);
        used.loadClass("stock.Shelf");
        try {
            layer(used);
        } catch (LayerInstantiationException e) {
            System.out.println(e.getMessage());
        }
    }
}
