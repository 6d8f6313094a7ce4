// Classes that `check` cannot finish, and cycles through private classes with and without a second way in.
public class Main {
    public static void main(String[] args) { }
}

class Exiting { static { System.exit(7); } }

class Spinning { static { for (boolean on = true; on; ) { } } }

class Lacking { static { System.loadLibrary("absent"); } }

class Talking {
    static {
        System.out.println("to nobody");
        System.err.println("to nobody");
        try { if (System.in.read() >= 0) throw new Error("got input"); } catch (java.io.IOException e) { }
    }
}

class Sealed {
    static int size = Part.size + 1;

    private static class Part { static int size = Sealed.size + 1; }

    static class Door { static int size() { return Sealed.size; } }
}

class Porous {
    static int base = 1;
    static int size = Part.size;

    private static class Part { static int size = Porous.base + 1; }

    static class Door { static int size() { return Part.size; } }
}

class Walled {
    static final Walled ONLY = Factory.make();

    static Walled another() { return new Fancy(); }

    private static class Factory { static Walled make() { return new Inside.Plain(); } }

    private static class Inside { static class Plain extends Walled { } }

    private static class Fancy extends Inside.Plain { }
}
