import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Supplier;

interface Named { String name(); }

class Base0 { Base0() {} }
class Base1 { Base1() { Main.constructed++; } }
class Derived extends Base0 { Derived() {} }

interface Mixin0 { default String mixed() { return "old"; } static String shared() { return "old"; } }
interface Mixin1 { default String mixed() { return "new"; } static String shared() { return "new"; } }

class Target0 implements Named, Mixin0 {
    static String kept = "first";
    static final int CONSTANT = 1;
    String first = "old", second = "new";

    static String plain() { return "old"; }
    public String name() { return "old"; }
    final String finalGetter() { return first; }
    String getter() { return first; }
    String becomesGetter() { return "old"; }
    synchronized String locked() { return "old"; }
    static Supplier<String> lambda() { return () -> "old"; }
    static String joined(int number) { return "old" + number; }
}

/** Its methods come in another order, and its pool is laid out differently. */
class Target1 implements Named, Mixin0 {
    static String kept = "second";
    static final int CONSTANT = 2;
    String first = "old", second = "new";

    static String joined(int number) { return number + "new"; }
    synchronized String locked() { return "new"; }
    String becomesGetter() { return second; }
    String getter() { return second; }
    final String finalGetter() { return second; }
    public String name() { return "new"; }
    static String plain() { return "new"; }
    static Supplier<String> lambda() { return () -> "new"; }
}

class Child extends Target0 {
    String inherited() { return super.name(); }
}

/** Each kind of call is hot before its callee changes, and is made from a frame that is running all along. */
public class Main {
    static int constructed;

    public static void main(String[] args) throws Throwable {
        Target0 target = new Target0();
        Child child = new Child();
        Named named = target;
        Supplier<String> lambda = Target0.lambda(), reference = Target0::plain;
        Method reflected = Target0.class.getDeclaredMethod("getter");
        MethodHandle handle = MethodHandles.lookup().findVirtual(Target0.class, "name", MethodType.methodType(String.class));
        for (int round = 0; round < 3; round++) {
            Set<String> seen = new TreeSet<>();
            constructed = 0;
            for (int i = 0; i < 200; i++) {
                Target0 either = i % 2 == 0 ? target : child;
                new Derived();
                seen.add(String.join(" ", Target0.plain(), named.name(), target.finalGetter(), target.getter(),
                        either.getter(), target.becomesGetter(), target.locked(), child.inherited(), lambda.get(),
                        reference.get(), (String) reflected.invoke(target), (String) handle.invokeExact(target),
                        target.mixed(), Mixin0.shared(), Target0.joined(7)));
            }
            System.out.println(seen + " constructed " + constructed);
            System.out.println(Target0.kept + " " + Target0.class.getDeclaredField("CONSTANT").get(null));
            int version = 1 - round % 2;
            Agent.redefine(Agent.as(Target0.class, "Target" + version), Agent.as(Base0.class, "Base" + version),
                    Agent.as(Mixin0.class, "Mixin" + version));
            System.gc();
        }
    }
}
