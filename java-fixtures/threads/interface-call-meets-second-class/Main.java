import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.ToIntFunction;

/** One thread runs interface calls that have seen one receiver class while another brings a second class. */
public class Main {
    static volatile ToIntFunction<List<String>> sites;
    static volatile Object warmed;
    static volatile int wrong;

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        byte[] bytes = Main.class.getResourceAsStream("Sites.class").readAllBytes();
        List<String> first = new ArrayList<>(), second = new LinkedList<>();
        Thread runner = new Thread(() -> {
            for (;;) {
                ToIntFunction<List<String>> current = sites;
                if (current == null) continue;
                for (int i = 0; i < 20; i++) if (current.applyAsInt(first) != 8) wrong++;
                warmed = current;
            }
        });
        runner.setDaemon(true);
        runner.start();
        for (long end = System.nanoTime() + 1_000_000_000L; System.nanoTime() < end; ) {
            // A new copy of the class gives call sites that have never run.
            Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            ToIntFunction<List<String>> fresh = (ToIntFunction<List<String>>) copy.getDeclaredConstructor().newInstance();
            sites = fresh;
            while (warmed != fresh) Thread.onSpinWait();
            if (fresh.applyAsInt(second) != 8) wrong++;
        }
        System.out.println("wrong results: " + wrong);
    }
}

class Sites implements ToIntFunction<List<String>> {
    public int applyAsInt(List<String> l) {
        return l.isEmpty() && l.isEmpty() && l.isEmpty() && l.isEmpty() && l.isEmpty() && l.isEmpty() && l.isEmpty() && l.isEmpty() ? 8 : 0;
    }
}
