// Each kind of method reference, each conversion, and what reflection and serialization see of a lambda.
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Main {
    interface Marker {}
    interface Named { default String name() { return "default"; } }
    interface General<T> { T apply(T value); }
    interface Special { String apply(String value); }
    interface Both extends General<String>, Special {}
    interface Saved<T> extends Supplier<T>, Serializable {}
    interface Wide { String take(long a, float b, double c, Object d, char e); }
    interface Noisy {
        Object MARK = say("Noisy initialized");
        void run();
        default void extra() {}
    }

    static class Base implements Named {
        static String inherited() { return "inherited"; }
        public final String fixed() { return "fixed"; }
        String who() { return "base"; }
    }

    static class Derived extends Base {
        Derived() {}
        private Derived(int unused) {}
        @Override String who() { return "derived"; }
        private String secret() { return "secret"; }
        Supplier<String> viaSuper() { return super::who; }
        Saved<String> viaThis() { return () -> secret(); }
    }

    static class Late {
        static { say("Late initialized"); }
        static void touch() {}
    }

    static Object say(Object text) {
        System.out.println(text);
        return text;
    }

    static String all(double a, double b, Double c, Object d, int e) { return a + " " + b + " " + c + " " + d + " " + e; }
    static <T> T same(T value) { return value; }
    static long twice(long value) { return 2 * value; }
    static Runnable constant() { return () -> {}; }
    static Runnable capturing(int value) { return () -> say(value); }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            say(e instanceof NullPointerException ? e : e.getClass());
        }
    }

    static void describe(Object lambda) {
        Class<?> type = lambda.getClass();
        TreeSet<String> members = new TreeSet<>();
        for (Method method : type.getDeclaredMethods()) {
            members.add(Modifier.toString(method.getModifiers() & Modifier.methodModifiers()) + " " + method.getName() + Arrays.toString(method.getParameterTypes()));
        }
        for (Field field : type.getDeclaredFields()) members.add(Modifier.toString(field.getModifiers()) + " " + field.getType() + " " + field.getName());
        for (Constructor<?> constructor : type.getDeclaredConstructors()) members.add(Arrays.toString(constructor.getParameterTypes()));
        say(Arrays.toString(type.getInterfaces()) + members);
        say(type.isHidden() + " " + type.isSynthetic() + " " + type.getNestHost() + " " + type.getModifiers()
            + " " + (type.getProtectionDomain() == Main.class.getProtectionDomain()));
    }

    static void serialized(Object lambda) throws Exception {
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        SerializedLambda form = (SerializedLambda) replace.invoke(lambda);
        say(form.getCapturingClass() + " " + form.getFunctionalInterfaceClass() + " " + form.getImplMethodKind() + " " + form.getImplClass()
            + " " + form.getImplMethodSignature() + " " + form.getInstantiatedMethodType() + " " + form.getCapturedArgCount());
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Exception {
        Derived derived = new Derived();
        List<Supplier<String>> suppliers = List.of(derived::who, derived::name, derived::secret, derived::fixed, Derived::inherited,
            derived.viaSuper(), derived.viaThis(), ((Named) derived)::name);
        for (Supplier<String> supplier : suppliers) say(supplier.get());
        say(((Function<Base, String>) Base::who).apply(derived));
        say(((IntFunction<Base>) Derived::new).apply(1).who());
        say(((IntFunction<int[]>) int[]::new).apply(3).length);
        say(((Function<String, Class<?>>) String::getClass).apply(""));

        say(((Wide) Main::all).take(1L << 40, 2.5f, 3, "four", '5'));
        say(((Function<Integer, Long>) Main::twice).apply(21));
        say(((Function<Character, Object>) Main::twice).apply('a'));
        say(((IntUnaryOperator) Main::same).applyAsInt(4));
        say(((ToDoubleFunction<Integer>) Main::same).applyAsDouble(4));
        say(((ToLongFunction<String>) String::length).applyAsLong("four"));
        say(((Predicate<Boolean>) Main::same).test(true));
        ((LongConsumer) Main::twice).accept(1);
        attempt(() -> ((Function) (Function<String, Integer>) String::length).apply(1));
        attempt(() -> ((Function) (Function<String, Object>) Main::same).apply(1));
        attempt(() -> ((Function<String, Integer>) String::length).apply(null));
        attempt(() -> ((Function<Long, Long>) Main::twice).apply(null));

        say((constant() == constant()) + " " + (capturing(1) == capturing(1)) + " " + (capturing(1).getClass() == capturing(2).getClass()));
        Runnable touch = Late::touch;
        say("linked");
        touch.run();
        Noisy noisy = () -> {};
        say("linked");

        long number = 1;
        Both both = text -> text + number + derived.who();
        say(((General<String>) both).apply("a") + ((Special) both).apply("b"));
        describe(both);
        describe((Runnable & Marker & Serializable) () -> {});
        serialized((Saved<String>) derived::who);
        serialized((Saved<String>) derived::name);
        serialized((Saved<String>) derived::fixed);
        serialized((Saved<String>) derived::secret);
        serialized((Saved<String>) ((Named) derived)::name);
        serialized((Saved<String>) ((Named) derived)::toString);
        serialized((Saved<String>) Derived::inherited);
        serialized((Saved<Object>) Derived::new);
        serialized((Saved<Long>) () -> number);
        serialized(derived.viaThis());
    }
}
