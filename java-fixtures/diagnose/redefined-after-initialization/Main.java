// An agent redefines three classes after their code has run. The new code never runs.
public class Main {
    public static void main(String[] args) {
        Reader1.read();
        new Settings();
        new Orderly1();
        Agent.redefine(Reader1.class, "Reader2");
        Agent.redefine(Settings.class, "Settings");
        Agent.redefine(Orderly1.class, "Orderly2");
    }
}

class Base {
    static int count = 1;
}

class Sub extends Base { }

class Reader1 {
    static int read() { return Sub.count; }
}

class Reader2 {
    static int read() { return Sub.count + 1; }
}

class Settings {
    static int size = Helper.size();
    static String name = " settings ".trim();
}

class Helper {
    static int size() { return Boolean.getBoolean("absent") ? Settings.name.length() : 1; }
}

class Orderly1 {
    static String name = " orderly ".trim();
    static int size = size();

    static int size() { return name.length(); }
}

class Orderly2 {
    static String name;
    static int size = size();

    static {
        name = " orderly ".trim();
    }

    static int size() { return name.length(); }
}
