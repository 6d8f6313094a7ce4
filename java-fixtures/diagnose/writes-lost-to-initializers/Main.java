// Another class, and a method that a constructor calls, store into statics whose initializers have yet to run.
public class Main {
    public static void main(String[] args) {
        System.out.println(Registry.current + " " + Session.last);
    }
}

class Registry {
    static { Plugin.load(); }
    static String current = "none";

    static void use(String name) { current = name; }
}

class Plugin {
    static { Registry.use("plugin"); }

    static void load() { }
}

class Session {
    static final Session ROOT = new Session();
    static Session last = null;

    Session() { remember(this); }

    static void remember(Session session) { last = session; }
}
