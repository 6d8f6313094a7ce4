// Most of these classes are used and yet never initialized.
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(Limits.MOST + " " + new Cell[2].length + " " + Derived.shared + " " + Named.class);
        load();
    }

    static void load() throws Exception { Class.forName("Main$Driver"); }

    static class Driver extends Service {
        static { System.out.println("Driver"); }
    }
}

class Limits {
    static final int MOST = 9;
    static { System.out.println("Limits"); }
}

class Cell { static { System.out.println("Cell"); } }

class Base { static int shared = 1; }

class Derived extends Base { static { System.out.println("Derived"); } }

class Named { static { System.out.println("Named"); } }

class Service { static { System.out.println("Service"); } }
