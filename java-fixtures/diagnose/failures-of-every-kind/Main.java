// Initializers fail behind a superclass, reflection, a future, a finally block and an uncaught exception.
import java.util.concurrent.FutureTask;

public class Main {
    public static void main(String[] args) throws Exception {
        try {
            try {
                new Child();
            } finally {
                System.out.println("finally");
            }
        } catch (LinkageError e) {
            System.out.println("child");
        }
        try {
            Main.class.getDeclaredMethod("late").invoke(null);
        } catch (ReflectiveOperationException e) {
            System.out.println("late");
        }
        new FutureTask<>(() -> Gear.LOW).run();
        Thread worker = new Thread(() -> new Wrapping(), "worker");
        worker.start();
        worker.join();
    }

    static void late() { new Latecomer(); }
}

class Parent {
    static int share = 1 / Integer.parseInt("0");
}

class Child extends Parent { }

class Latecomer {
    static int share = Parent.share;
}

enum Gear {
    LOW;

    Gear() { values(); }
}

class Wrapping {
    static { connect(); }

    static void connect() { throw new IllegalStateException("no database", new java.io.IOException("refused")); }
}
