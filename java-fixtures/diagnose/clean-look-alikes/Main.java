// Each class here reads an unset static, or overwrites a store, on purpose.
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

public class Main {
    public static void main(String[] args) {
        System.out.println(Counter.first + " " + Locked.size + " " + Delegating.size + " " + Returning.size);
        System.out.println(Default.seen + " " + (Self.only != null) + " " + Consumed.total + " " + Twice.level);
        System.out.println(Constant.FIRST.row + " " + Operation.PLUS.apply(2) + " " + Visiting.sum + " " + Tally.LAST);
        new Offsets();
        new Largest();
        new Adding();
    }
}

class Counter {
    static int next;
    static int first = next++;
    static int second = take();

    static int take() { return next++; }
}

class Locked {
    static volatile List<String> names;
    static int size = names().size();

    static List<String> names() {
        if (names == null) {
            synchronized (Locked.class) {
                if (names == null) names = new ArrayList<>();
            }
        }
        return names;
    }
}

class Delegating {
    static int loads;
    static List<String> names;
    static int size = names().size();

    static List<String> names() {
        if (names == null) load();
        return names;
    }

    static void load() {
        loads++;
        names = List.of("a");
    }
}

class Returning {
    static boolean ready;
    static int size;
    static { ensureReady(); }

    static void ensureReady() {
        if (ready) return;
        prepare();
    }

    static void prepare() {
        size = 2;
        ready = true;
    }
}

class Default {
    static boolean seen = isVerbose();
    static boolean verbose = false;

    static boolean isVerbose() { return verbose; }
}

class Self {
    static Self only = new Self();

    Self() { only = this; }
}

class Consumed {
    static int total;
    static {
        new Consumed();
        total = total * 10;
    }

    Consumed() { total += 4; }
}

class Twice {
    static int level = 1;
    static {
        raise();
        level = 3;
    }

    static void raise() { level = 2; }
}

class Constant {
    static final Constant FIRST = new Constant();
    static final int ROW = 12;

    final int row = ROW;
}

enum Operation {
    PLUS {
        int apply(int value) { return value + sign(this); }
    };

    abstract int apply(int value);

    static int sign(Operation operation) {
        switch (operation) {
            case PLUS: return 1;
            default: return 0;
        }
    }
}

class Visiting {
    static int sum;
    static { List.of(1, 2, 3).forEach(value -> sum += value); }
}

class Tally {
    static int issued = 0;
    static final int LAST = new Tally().number;

    final int number = ++issued;
}

class Offsets {
    static int next;
    static final int FIRST = next;
    static { next += 4; }
}

class Largest {
    static int where, most;
    static {
        for (int i = 0; i < 3; i++) {
            if (i > most) {
                where = i;
                most = i;
            }
        }
    }
}

class Adding {
    static int total;
    static {
        add();
        total *= 2;
    }

    static void add() {
        try {
            MethodHandles.lookup().findStaticVarHandle(Adding.class, "total", int.class).getAndAdd(7);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
