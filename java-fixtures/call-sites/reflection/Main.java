// Reflective calls and field accesses, with their conversions and failures. From JDK 21 on they use method handles.
import java.lang.reflect.*;
import java.util.concurrent.Callable;

public class Main {
    interface Named { default String name() { return "default"; } }

    static class Target implements Named {
        static String label = "label";
        static volatile long total;
        boolean z; byte b; char c; short s; int i; float f; double d; CharSequence text;
        private final int fixed;

        Target() { this(1); }
        private Target(int fixed) { this.fixed = 12 / fixed; }
        Target(byte a, long b, String c, double d) { this((int) (a + b + c.length() + d)); }
        private boolean yes() { return true; }
        void nothing(String text) { text.length(); }
        Object cast(Object value) { return (String) value; }
        static long three(int a, long b, char c) { return a + b + c; }
        static String four(float a, double b, short c, int[] d) { return a + " " + b + " " + c + " " + d.length; }
        @Override public String toString() { return "target " + fixed; }
    }

    static class Special extends Target {
        @Override public String name() { return "special"; }
    }

    static class Late {
        static { System.out.println("Late initialized"); }
        static int value = 5;
    }

    static void show(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (InvocationTargetException e) {
            System.out.println("target threw " + e.getCause().getClass());
        } catch (Exception e) {
            System.out.println(e.getClass());
        }
    }

    static Method method(String name) {
        for (Method method : Target.class.getDeclaredMethods()) if (method.getName().equals(name)) return method;
        throw new AssertionError(name);
    }

    static Field field(String name) throws Exception { return Target.class.getDeclaredField(name); }

    public static void main(String[] args) throws Exception {
        Target target = new Target();
        show(() -> method("yes").invoke(target));
        show(() -> method("nothing").invoke(target, ""));
        show(() -> method("three").invoke(null, (byte) 1, 2, 'a'));
        show(() -> method("four").invoke(target, 1L, 2f, (byte) -3, new int[4]));
        show(() -> Named.class.getMethod("name").invoke(target) + " " + Named.class.getMethod("name").invoke(new Special()));
        show(() -> Class.class.getMethod("forName", String.class).invoke(null, "Main$Target"));
        show(() -> Object.class.getMethod("getClass").invoke(target));
        show(() -> method("nothing").invoke(target, (Object) null));
        show(() -> method("cast").invoke(target, 1));
        show(() -> method("nothing").invoke(target, 1));
        show(() -> method("nothing").invoke(target));
        show(() -> method("nothing").invoke("other", ""));
        show(() -> method("nothing").invoke(null, ""));
        show(() -> method("three").invoke(null, 1L, 2, 'a'));
        show(() -> method("three").invoke(null, null, 2, 'a'));
        show(() -> method("four").invoke(null, 1, 2, (short) 3, "no array"));

        Constructor<Target> one = Target.class.getDeclaredConstructor(int.class);
        show(() -> Target.class.getDeclaredConstructor().newInstance());
        show(() -> one.newInstance((short) 4));
        show(() -> Target.class.getDeclaredConstructor(byte.class, long.class, String.class, double.class).newInstance((byte) 1, 2, "ab", 1f));
        show(() -> one.newInstance(0));
        show(() -> one.newInstance("text"));

        Object[] values = {true, (byte) -1, 'c', (byte) -2, 'i', 3L, 4f, "text"};
        String[] names = {"z", "b", "c", "s", "i", "f", "d", "text"};
        for (int index = 0; index < names.length; index++) {
            field(names[index]).set(target, values[index]);
            System.out.println(field(names[index]).get(target));
        }
        field("total").setInt(null, 7);
        field("label").set(target, "changed");
        show(() -> field("total").getDouble(null) + " " + field("label").get(null) + " " + field("b").getInt(target));
        show(() -> field("i").get("other"));
        show(() -> field("i").get(null));
        show(() -> field("i").getShort(target));
        show(() -> { field("i").setInt("other", 1); return null; });
        show(() -> { field("text").set(target, 1); return null; });
        show(() -> { field("label").set(null, 1); return null; });
        Field fixed = field("fixed");
        show(() -> { fixed.setInt(target, 1); return null; });
        fixed.setAccessible(true);
        show(() -> { fixed.setInt(target, 1); return target; });

        Field late = Late.class.getDeclaredField("value");
        System.out.println("found");
        show(() -> late.get(null));
    }
}
