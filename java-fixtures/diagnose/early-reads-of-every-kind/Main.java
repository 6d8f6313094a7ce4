// Statics are read too early in every way that Java offers.
import java.lang.invoke.MethodHandles;
import java.util.List;

public class Main {
    public static void main(String[] args) {
        System.out.println(Forward.twice + " " + Reflected.seen + " " + Handled.seen + " " + Handled.seenToo);
        System.out.println(Key.BRASS.door.key + " " + Limits.ALL + " " + Switching.seen + " " + Logging.first);
        new Choosing();
        new Stepping();
    }
}

class Forward {
    static double twice = 2 * Forward.ratio;
    static double ratio = 1.5;
}

class Reflected {
    static Object seen = peek();
    static char letter = 'x';

    static Object peek() {
        try {
            return (int) Reflected.class.getDeclaredField("letter").getChar(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}

class Handled {
    static Object seen, seenToo;
    static { peek(); }
    static long size = 1L << 40;
    static int[][] grid = new int[3][];

    static void peek() {
        try {
            seen = MethodHandles.lookup().findStaticGetter(Handled.class, "size", long.class).invoke();
            seenToo = MethodHandles.lookup().findStaticVarHandle(Handled.class, "grid", int[][].class).get();
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}

enum Key {
    BRASS(Door.FRONT);

    final Door door;

    Key(Door door) { this.door = door; }
}

enum Door {
    FRONT(Key.BRASS);

    final Key key;

    Door(Key key) { this.key = key; }
}

interface Limits {
    String ALL = Describer.describe();
    Integer MOST = 9;
}

class Describer {
    static String describe() { return "most " + Limits.MOST + ", " + again(); }

    static Object again() { return Limits.MOST; }
}

class Switching {
    static List<String> names;
    static Object seen = access(false);
    static { access(true); }

    static Object access(boolean set) {
        if (set) names = List.of();
        return names;
    }
}

class Logging {
    static boolean verbose;
    static String first = "";
    static {
        if (!verbose) first = "quiet";
        configure();
    }

    static void configure() { verbose = true; }
}

class Choosing {
    static String mode = Choosing.debug ? "debug" : "release";
    static boolean debug = true;
}

class Stepping {
    static int level, seen;
    static { for (int i = 0; i < 2; i++) step(i); }

    static void step(int i) {
        if (i == 0) seen = level + 1;
        else level = 9;
    }
}
