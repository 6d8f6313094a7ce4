import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.*;

/** Casts, tests, stores and copies among deep classes and covariant arrays, with many types at each site. */
public class Main {
    interface Marked {}
    static class C1 {} static class C2 extends C1 {} static class C3 extends C2 {} static class C4 extends C3 {}
    static class C5 extends C4 {} static class C6 extends C5 {} static class C7 extends C6 {} static class C8 extends C7 {}
    static class C9 extends C8 {} static class C10 extends C9 {} static class C11 extends C10 implements Marked {}
    static class C12 extends C11 {} static class D10 extends C9 {} static class D11 extends D10 {} static class D12 extends C11 {}
    static class Late {}

    static final Class<?>[] ELEMENTS = {Object.class, Marked.class, Serializable.class, C1.class, C9.class, C10.class, C11.class, C12.class, D11.class, D12.class, int.class, long.class};

    public static void main(String[] args) {
        List<Object> objects = new ArrayList<>(Arrays.asList(null, "", new C9(), new C10(), new C11(), new C12(), new D10(), new D11(), new D12()));
        List<Class<?>> types = new ArrayList<>(List.of(void.class));
        for (Class<?> element : ELEMENTS) {
            types.addAll(List.of(element, element.arrayType(), element.arrayType().arrayType()));
            objects.addAll(List.of(Array.newInstance(element, 1), Array.newInstance(element, 1, 1)));
        }
        for (Class<?> type : types) {
            StringBuilder row = new StringBuilder();
            for (Class<?> other : types) row.append(type.isAssignableFrom(other) ? 'x' : '.');
            System.out.println(row + " " + type.getSimpleName());
        }
        for (Object o : objects) {
            Outcomes.note("instanceof", () -> List.of(o instanceof C9, o instanceof C10, o instanceof C11, o instanceof D12, o instanceof Object[], o instanceof Object[][],
                o instanceof C10[], o instanceof Marked[], o instanceof C11[][], o instanceof Serializable[], o instanceof Cloneable[], o instanceof int[][]));
            Outcomes.note("cast", () -> (C11) o == o);
            Outcomes.note("cast", () -> (Marked[][]) o == o);
            for (Object array : objects) Outcomes.note("store", () -> (((Object[]) array)[0] = o) == o);
        }
        for (Object last : objects) {
            Object[] from = {new C11(), null, new C12(), new C12(), last, new C11()};
            C11[] to = new C11[7];
            Outcomes.note("copy", () -> { System.arraycopy(from, 0, to, 1, 6); return null; });
            Outcomes.note("copied", () -> Arrays.stream(to).map(Objects::isNull).toList());
        }
        // A test sees only null while its class is not loaded, and then objects.
        System.out.println(List.of(isLate(null), isLate(null), isLate(""), isLate(new Late()), isLate(null), isLate("")));
        Outcomes.print();
    }

    static boolean isLate(Object o) {
        return o instanceof Late;
    }
}
