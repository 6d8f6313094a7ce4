// A class stays loaded while another loader has resolved it, a hidden class goes alone, and dropped loaders don't pile up.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

public class Main {
    public static class Library {
        static int calls;
        public static int next() { return ++calls; }
    }

    public static class Client implements IntSupplier {
        public int getAsInt() { return Library.next(); }
    }

    /** Defines one class, and borrows Library from a loader that isn't its parent. */
    static class Single extends ClassLoader {
        ClassLoader lender;

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            return lender != null && name.equals("Main$Library") ? lender.loadClass(name) : super.loadClass(name);
        }
    }

    static byte[] bytesOf(String name) throws Exception {
        return Main.class.getResourceAsStream("Main$" + name + ".class").readAllBytes();
    }

    static boolean survives(WeakReference<?> reference) {
        for (int attempt = 0; attempt < 3; attempt++) System.gc();
        return !reference.refersTo(null);
    }

    static IntSupplier client;

    static WeakReference<?> borrow() throws Exception {
        Single lender = new Single(), borrower = new Single();
        WeakReference<?> library = new WeakReference<>(lender.define(bytesOf("Library")));
        borrower.lender = lender;
        client = (IntSupplier) borrower.define(bytesOf("Client")).getConstructor().newInstance();
        client.getAsInt();
        borrower.lender = null;
        return library;
    }

    static WeakReference<?> hidden(ClassOption... options) throws Exception {
        return new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytesOf("Client"), true, options).lookupClass());
    }

    static WeakReference<?> hostOfLiveNestmate() throws Exception {
        MethodHandles.Lookup host = MethodHandles.lookup().defineHiddenClass(bytesOf("Client"), true);
        Class<?> nestmate = host.defineHiddenClass(bytesOf("Client"), true, ClassOption.NESTMATE).lookupClass();
        client = (IntSupplier) nestmate.getConstructor().newInstance();
        return new WeakReference<>(host.lookupClass());
    }

    public static void main(String[] args) throws Exception {
        WeakReference<?> library = borrow();
        System.out.println("borrowed: " + survives(library) + ", calls " + client.getAsInt());
        client = null;
        System.out.println("borrower gone: " + survives(library));
        System.out.println("hidden: " + survives(hidden()) + ", strong: " + survives(hidden(ClassOption.STRONG)));
        System.out.println("hidden nest host: " + survives(hostOfLiveNestmate()) + " " + client.getClass().getNestHost().isHidden());

        byte[] bytes = bytesOf("Client");
        int last = 0;
        for (int i = 0; i < Integer.getInteger("loaders", 5_000); i++) {
            last = ((IntSupplier) new Single().define(bytes).getConstructor().newInstance()).getAsInt();
        }
        System.out.println("loaders dropped: " + last);
    }
}
