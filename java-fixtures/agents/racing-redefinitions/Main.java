import java.lang.annotation.*;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.Supplier;

@Retention(RetentionPolicy.RUNTIME) @interface Tag { String value(); }

class Racer0 {
    Object first = "a", second = "b";

    Racer0() {}
    Object getter() { return first; }
    /** Its parts all come from one version. */
    @Tag("a") static String whole(int number) {
        Supplier<String> lambda = () -> "";
        try {
            throw new IllegalStateException("a" + number);
        } catch (IllegalStateException e) {
            return e.getMessage() + lambda.get() + new int[1].length + 'a' + e.getStackTrace()[0].getMethodName();
        }
    }
    static class Nested {}
}

class Racer1 {
    Object first = "a", second = "b";

    @Tag("b") static String whole(int number) {
        Supplier<String> lambda = () -> new String();
        List<Object> parts = new ArrayList<>(List.of("b", number, lambda.get(), new long[2][].length, "b", "whole"));
        return String.join("", parts.stream().map(String::valueOf).toList());
    }
    Object getter() { return second; }
    Racer1() { Objects.requireNonNull(first); }
    static class Nested {}
}

class Loaded { public String toString() { return "plain"; } }

/** Threads call, reflect, load classes and collect, while two others redefine and retransform. */
public class Main {
    static final AtomicBoolean stop = new AtomicBoolean();
    static final Set<String> problems = Collections.synchronizedSet(new TreeSet<>());
    static final AtomicInteger changes = new AtomicInteger();

    interface Step { void run(int number) throws Throwable; }

    static Thread repeat(Step step) {
        Thread thread = new Thread(() -> {
            try {
                for (int number = 0; !stop.get(); number++) step.run(number);
            } catch (Throwable e) {
                e.printStackTrace();
                problems.add(e.toString());
            }
        });
        thread.start();
        return thread;
    }

    static void expect(Object seen, Object... allowed) {
        if (!List.of(allowed).contains(seen)) problems.add("saw " + seen);
    }

    static Class<?> loadAnew(byte[] bytes) {
        return new ClassLoader(null) {
            final Class<?> loaded = defineClass("Loaded", bytes, 0, bytes.length);
        }.loaded;
    }

    public static void main(String[] args) throws Exception {
        Instrumentation agent = Agent.instrumentation;
        agent.addTransformer(new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                return "Loaded".equals(name) ? Agent.replace(bytes, "plain", old == null ? "early" : "later") : null;
            }
        }, true);
        byte[] loaded = Agent.bytesOf("Loaded");
        ClassDefinition[] versions = { Agent.as(Racer0.class, "Racer1"), Agent.as(Racer0.class, "Racer0") };
        Step call = number -> {
            expect(Racer0.whole(number), "a" + number + "1awhole", "b" + number + "2bwhole");
            expect(new Racer0().getter(), "a", "b");
        };
        List<Thread> threads = List.of(repeat(call), repeat(call), repeat(number -> {
            expect(Racer0.class.getDeclaredMethod("whole", int.class).getAnnotation(Tag.class).value(), "a", "b");
            expect(List.of(Racer0.class.getDeclaredClasses()), List.of(Racer0.Nested.class));
            Thread.getAllStackTraces();
        }), repeat(number -> {
            var constructor = loadAnew(loaded).getDeclaredConstructor();
            constructor.setAccessible(true);
            Object object = constructor.newInstance();
            expect(object.toString(), "early");
            agent.retransformClasses(object.getClass(), Racer0.class, ArrayList.class);
            expect(object.toString(), "later");
            expect(List.of(agent.getAllLoadedClasses()).contains(object.getClass()), true);
            if (number % 8 == 0) System.gc();
        }), repeat(number -> {
            agent.redefineClasses(versions[number % 2]);
            changes.incrementAndGet();
            Thread.sleep(1);
        }));
        int wanted = Integer.getInteger("changes", 150);
        while (changes.get() < wanted && problems.isEmpty()) Thread.sleep(10);
        stop.set(true);
        for (Thread thread : threads) thread.join();
        System.out.println("problems: " + problems);
    }
}
