import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

class Growing0 {
    static String run(Runnable pause) { pause.run(); return first(); }
    private static String first() { return "first"; }
    static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
}

class Growing1 {
    private final String third() { return "third"; }
    static String run(Runnable pause) { pause.run(); return second() + " " + new Growing1().third(); }
    private static String second() { return "second"; }
    static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
}

class Growing2 {
    static String run(Runnable pause) { return "refused"; }
    static void visible() {}
    static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
}

public class Main {
    static void show() throws Exception {
        List<String> names = Arrays.stream(Growing0.class.getDeclaredMethods()).map(Method::getName).sorted().toList();
        System.out.println(names + " " + Growing0.run(() -> {}));
    }

    public static void main(String[] args) throws Throwable {
        show();
        MethodHandle first = Growing0.lookup().findStatic(Growing0.class, "first", MethodType.methodType(String.class));
        try {
            Growing0.run(() -> Agent.redefine(Growing0.class, "Growing1"));
        } catch (NoSuchMethodError e) {
            System.out.println("the old frame misses its callee");
        }
        show();
        Method second = Growing0.class.getDeclaredMethod("second");
        second.setAccessible(true);
        System.out.println(second.invoke(null));
        try {
            first.invoke();
        } catch (NoSuchMethodError e) {
            System.out.println("so does a handle");
        }
        try {
            Agent.redefine(Growing0.class, "Growing2");
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getMessage());
        }
        Agent.redefine(Growing0.class, "Growing0");
        System.gc();
        show();
    }
}
