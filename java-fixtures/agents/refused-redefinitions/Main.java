import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.Arrays;

class Sample0 { int a, b; static String word() { return "old"; } private static void spare() {} }
class Sample1 { int a, b; static String word() { return "new"; } private static void spare() {} }
class MoreFld { int a, b, c; static String word() { return "new"; } private static void spare() {} }
class Swapped { int b, a; static String word() { return "new"; } private static void spare() {} }
class LongFld { int a; long b; static String word() { return "new"; } private static void spare() {} }
class Volatil { volatile int a, b; static String word() { return "new"; } private static void spare() {} }
class MoreMth { int a, b; static String word() { return "new"; } private static void spare() {} private static void more() {} }
class LessMth { int a, b; static String word() { return "new"; } }
class PublMth { int a, b; public static String word() { return "new"; } private static void spare() {} }
class NatvMth { int a, b; static String word() { return "new"; } private static native void spare(); }
class Extends extends Thread { int a, b; static String word() { return "new"; } private static void spare() {} }
class Implems implements Cloneable { int a, b; static String word() { return "new"; } private static void spare() {} }
final class FinalCl { int a, b; static String word() { return "new"; } private static void spare() {} }
class HasNest { int a, b; static String word() { return "new"; } private static void spare() {} static class In {} }

record Point0(int x, int y) {}
record Point1(int y, int x) {}
record Boxed0(Comparable<String> value) {}
record Boxed1(Comparable<Long> value) {}

class Other0 { static String word() { return "old"; } }
class Other1 { static String word() { return "new"; } }

class Broken { static int value = Integer.parseInt("x"); }

public class Main {
    interface Attempt { void run() throws Throwable; }

    static void report(String what, Attempt attempt) {
        try {
            attempt.run();
            System.out.print(what + ": done");
        } catch (Throwable e) {
            System.out.print(what + ": " + (e instanceof UnmodifiableClassException ? e.getClass() : e));
        }
        System.out.println("; " + Sample0.word() + " " + Other0.word());
        Agent.redefine(Agent.as(Sample0.class, "Sample0"), Agent.as(Other0.class, "Other0"));
    }

    /** The first change is sound, and must not be made if the second isn't. */
    static void offer(String what, byte[] bytes) {
        report(what, () -> Agent.redefine(Agent.as(Other0.class, "Other1"), new ClassDefinition(Sample0.class, bytes)));
    }

    public static void main(String[] args) {
        Instrumentation agent = Agent.instrumentation;
        for (String variant : "Sample1 MoreFld Swapped LongFld Volatil MoreMth LessMth PublMth NatvMth Extends Implems FinalCl HasNest".split(" ")) {
            offer(variant, Agent.as(Sample0.class, variant).getDefinitionClassFile());
        }
        report("components", () -> Agent.redefine(Point0.class, "Point1"));
        report("generic component", () -> Agent.redefine(Boxed0.class, "Boxed1"));

        byte[] sound = Agent.as(Sample0.class, "Sample1").getDefinitionClassFile(), future = sound.clone();
        future[7] = 120;
        // `areturn` becomes `ireturn`.
        byte[] unverifiable = Agent.replace(sound, "\u00b0", "\u00ac");
        offer("another name", Agent.bytesOf("Sample1"));
        offer("cut short", Arrays.copyOf(sound, sound.length - 9));
        offer("empty", new byte[0]);
        offer("from the future", future);
        offer("unverifiable", unverifiable);

        Runnable lambda = () -> {};
        for (Class<?> type : new Class<?>[] { int.class, int[].class, lambda.getClass() }) {
            report("modifiable " + agent.isModifiableClass(type), () -> agent.retransformClasses(type));
        }
        report("null", () -> agent.retransformClasses(Other0.class, null));
        report("failed initializer", () -> System.out.println(Broken.value));
        report("retransformed after that", () -> agent.retransformClasses(Broken.class));

        byte[][] answer = new byte[1][];
        agent.addTransformer(new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (old != Sample0.class || answer[0] == null) return null;
                byte[] given = answer[0];
                answer[0] = null;
                if (given.length == 1) throw new IllegalStateException("dropped");
                return given;
            }
        }, true);
        for (byte[] bytes : new byte[][] { sound, unverifiable, new byte[0], new byte[1], new byte[9] }) {
            answer[0] = bytes;
            report("transformed", () -> agent.retransformClasses(Sample0.class));
        }
    }
}
