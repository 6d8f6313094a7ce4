import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.stream.Collectors;

/** Inlined calls still have their frames, and failed checks their messages. */
public class Main {
    static class Link {
        Link next;
        int[] values = {1, 2, 3};
        Object payload = "text";

        int value(int index) { return values[index]; }
        int nextValue(int index) { return next.value(index); }
        int length() { return ((String) payload).length(); }
        char letter(int index) { return ((String) payload).charAt(index); }
        int share(int parts) { return value(0) / parts; }
        int checked(int index) { return Objects.checkIndex(index, 3) + Objects.requireNonNull(next, "no next").value(0); }
        void store(Object[] array) { array[0] = payload; }
        int[] fresh(int length) { return new int[length]; }
    }

    static int all(Link link, int index, int parts, Object[] array) {
        link.store(array);
        return link.checked(parts) + link.nextValue(index) + link.length() + link.letter(index * 2) + link.share(parts) + link.fresh(parts * 2 - index).length;
    }

    static class Asker {
        static Class<?> ask() { return MethodHandles.lookup().lookupClass(); }
        static String walk(boolean really) {
            return really ? StackWalker.getInstance().walk(frames -> frames.limit(3).map(f -> f.getMethodName() + ":" + f.getByteCodeIndex()).collect(Collectors.joining(" "))) : "";
        }
    }

    static String middle(boolean really) { return Asker.walk(really); }
    static String outer(boolean really) { return middle(really); }

    static void reject(int i) { if (i % 2 == 0) throw new IllegalStateException("even"); }
    static void pass(int i) { reject(i); }
    static int caught(int i) {
        int before = i * 3;
        try {
            pass(i);
            before++;
        } catch (IllegalStateException e) {
            return before + e.getStackTrace()[1].getLineNumber();
        }
        return before;
    }

    static Link pair() {
        Link link = new Link();
        link.next = new Link();
        return link;
    }

    public static void main(String[] args) {
        Link good = pair(), empty = pair(), numeric = pair();
        empty.next.values = null;
        numeric.payload = 7;
        Object[] array = new Object[1];
        Hot.warm(i -> all(good, 1, 1, array));
        System.out.println(Hot.thrownBy(() -> all(null, 1, 1, array)));
        System.out.println(Hot.thrownBy(() -> all(new Link(), 1, 1, array)));
        System.out.println(Hot.thrownBy(() -> all(empty, 1, 1, array)));
        System.out.println(Hot.thrownBy(() -> all(numeric, 1, 1, array)));
        System.out.println(Hot.thrownBy(() -> all(good, 3, 1, array)));
        System.out.println(Hot.thrownBy(() -> all(good, 2, 1, array)).replaceAll(": .*? <", " <"));
        System.out.println(Hot.thrownBy(() -> all(good, 0, 0, array)));
        System.out.println(Hot.thrownBy(() -> all(good, 1, 3, array)));
        System.out.println(Hot.thrownBy(() -> all(good, 1, 1, new Integer[1])));
        Hot.warm(i -> good.fresh(1));
        System.out.println(Hot.thrownBy(() -> good.fresh(-1)));

        int wrong = 0;
        String walked = "";
        long sum = 0;
        for (int i = 0; i < Hot.TURNS; i++) {
            if (Asker.ask() != Asker.class) wrong++;
            walked = outer(i % 100 == 99);
            sum += caught(i);
        }
        System.out.println(wrong + " " + walked + " " + sum);
        System.out.println(Hot.thrownBy(() -> pass(2)));
    }
}
