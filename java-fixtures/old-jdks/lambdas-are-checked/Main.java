import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.function.*;

/** Any program can have the JDK define an anonymous class. That has its host's access and no more, and is verified. */
public class Main extends q.Base {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    interface Greeter {
        String name();

        default Supplier<String> greeting() {
            return () -> "hello " + name();
        }
    }

    private String own() {
        return "private";
    }

    @Override public String overridden() {
        return "of the host";
    }

    static void take(int number) {}

    /** A supplier that calls `target` on what is captured. */
    static Object supply(MethodHandle target, Object... captured) throws Throwable {
        MethodType factory = methodType(Supplier.class, captured.length == 0 ? new Class<?>[0] : new Class<?>[] {Main.class});
        CallSite site = LambdaMetafactory.metafactory(LOOKUP, "get", factory, methodType(Object.class), target, methodType(String.class));
        return ((Supplier<?>) site.getTarget().invokeWithArguments(captured)).get();
    }

    public static void main(String[] args) throws Throwable {
        MethodType text = methodType(String.class);
        System.out.println(supply(LOOKUP.findSpecial(Main.class, "own", text, Main.class), new Main()));
        System.out.println(supply(LOOKUP.findVirtual(Main.class, "guarded", text), new Main()));
        System.out.println(supply(LOOKUP.findSpecial(q.Base.class, "overridden", text, Main.class), new Main()));
        System.out.println(((Greeter) () -> "you").greeting().get());

        // The lambda's class finds its target by name, and so finds the private method of this loader's class.
        Class<?> namesake = new LocalFirstLoader("plugin", null).loadClass("Secret");
        try {
            System.out.println(supply(LOOKUP.unreflect(namesake.getMethod("word"))));
        } catch (IllegalAccessError e) {
            System.out.println("another class's private method is refused");
        }

        MethodType takesInt = methodType(void.class, int.class);
        try {
            CallSite site = LambdaMetafactory.metafactory(LOOKUP, "accept", methodType(DoubleConsumer.class),
                methodType(void.class, double.class), LOOKUP.findStatic(Main.class, "take", takesInt), takesInt);
            ((DoubleConsumer) site.getTarget().invoke()).accept(1.1);
            System.out.println("a double was taken for an int");
        } catch (VerifyError | LambdaConversionException e) {
            System.out.println("a double is no int");
        }

        // The JDK makes an anonymous class to stand for the caller.
        MethodHandle forName = LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class));
        System.out.println(forName.invoke("Main$Greeter"));
    }
}

class Secret {
    private static String word() {
        return "the secret";
    }
}
