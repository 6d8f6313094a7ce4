/** Class.forName asks a loader only for a name that a class could have. */
public class Main {
    static class Watcher extends ClassLoader {
        boolean wasAsked;

        Watcher() { super(null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            wasAsked = true;
            throw new ClassNotFoundException("from the loader");
        }

        Class<?> define(String name) { return defineClass(name, new byte[0], 0, 0); }

        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    static String brief(String text) {
        return text.length() > 80 ? text.substring(0, 50) + "... (" + text.length() + " chars)" : text;
    }

    static void attempt(String name, boolean showsMessage) {
        Watcher loader = new Watcher();
        String outcome;
        try {
            outcome = Class.forName(name, false, loader).getName();
        } catch (ClassNotFoundException e) {
            outcome = "not found" + (showsMessage ? ": " + e.getMessage() : "");
        }
        System.out.println("'" + brief(name) + "' " + (loader.wasAsked ? "asked, " : "") + outcome);
    }

    public static void main(String[] args) {
        String[] names = {
            "p.Fine", "has space", "a-b", "<x>", "p.", "", ".", ".p", "p..Q", "p/Q", "p;Q", "p[Q", "Lp;",
            "[", "[I", "[[Z", "[V", "[II", "[Lp.Q;", "[Lp.Q", "[L;", "[L[I;", "[Lp..Q;", "[Lp;;", "[Ljava.lang.String;",
        };
        for (String name : names) attempt(name, true);
        attempt("[".repeat(256) + "I", false);

        // A class file gives a name at most 65,535 bytes, and the last name needs two for most chars.
        attempt("a".repeat(65_535), false);
        attempt("a".repeat(65_536), false);
        attempt("n".repeat(50) + "\u0100".repeat(32_768), false);
        System.out.println(new Watcher().loaded("a".repeat(65_536)));
        try {
            new Watcher().define("a".repeat(65_536));
        } catch (NoClassDefFoundError e) {
            System.out.println(e.getMessage().substring(0, 50));
        }
    }
}
