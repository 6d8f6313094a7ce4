/** A class is initialized in the very turn that first uses it, however hot the loop is by then. */
public class Main {
    static int turn;

    static int announce(String name) {
        System.out.println(name + " in turn " + turn);
        return 1;
    }

    static class Read { static final int VALUE = announce("read"); }
    static class Made { static { announce("made"); } }
    static class Called { static { announce("called"); } static int call() { return 1; } }
    static class Tested { static { announce("tested"); } }
    static class Failing { static int value = 1 / (announce("failing") - 1); }

    /** Its statics are not final until its initializer is over. */
    static class Busy {
        static final Object LATE;
        static int nulls;

        static void look() { if (LATE == null) nulls++; }

        static {
            for (int i = 0; i < Hot.TURNS; i++) look();
            LATE = "set";
            for (int i = 0; i < Hot.TURNS; i++) look();
        }
    }

    static int step(Object object) {
        if (object instanceof Tested) return 1000;
        return turn == 11_000 ? Read.VALUE : turn == 12_000 ? new Made().hashCode() & 0 : turn >= 13_000 ? Called.call() : 0;
    }

    public static void main(String[] args) {
        int sum = 0, failures = 0;
        for (turn = 0; turn < 2 * Hot.TURNS; turn++) {
            sum += step(turn == 30_000 ? new Tested() : null);
            try {
                if (turn > 39_000) sum += Failing.value;
            } catch (LinkageError e) {
                failures++;
            }
        }
        System.out.println(sum + " " + failures + " " + Busy.nulls);
    }
}
