// With one carrier, a second virtual thread runs during the first one's yield only if that is not pinned.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.concurrent.Callable;

public class Main {
    static volatile boolean otherRan;
    static volatile String verdict;

    public static class Probe {
        public Probe() { yieldHere(); }
    }

    static class Initialized {
        static { yieldHere(); }
        static Object touch() { return null; }
    }

    record Printed(Object part) {}

    public static long yieldHere() {
        if (!Thread.currentThread().isVirtual()) return 0;
        otherRan = false;
        Thread.startVirtualThread(() -> otherRan = true);
        for (int turn = 0; turn < 200 && !otherRan; turn++) Thread.yield();
        verdict = otherRan ? "leaves its carrier" : "is pinned";
        return 1;
    }

    static synchronized long inSynchronizedMethod() { return yieldHere(); }

    static void test(String name, Callable<?> action) throws InterruptedException {
        Thread.startVirtualThread(() -> {
            try {
                action.call();
            } catch (Exception e) {
                verdict = e.toString();
            }
        }).join();
        while (!otherRan) Thread.yield();
        System.out.println(name + " " + verdict);
    }

    public static void main(String[] args) throws Exception {
        // These have their accessors from a platform thread, and the next two get theirs in a virtual one.
        Method method = Main.class.getMethod("yieldHere");
        Constructor<?> constructor = Probe.class.getConstructor();
        method.invoke(null);
        constructor.newInstance();
        Object yielding = new Object() {
            @Override public String toString() { return "" + yieldHere(); }
        };
        MethodHandle handle = MethodHandles.lookup().unreflect(method);

        test("a plain call", Main::yieldHere);
        test("Method.invoke", () -> method.invoke(null));
        test("Constructor.newInstance", constructor::newInstance);
        test("a first Method.invoke", () -> Callable.class.getMethod("call").invoke((Callable<?>) Main::yieldHere));
        test("a proxy", () -> ((Callable<?>) Proxy.newProxyInstance(null, new Class<?>[] { Callable.class }, (a, b, c) -> yieldHere())).call());
        test("a method handle", () -> { try { return handle.invoke(); } catch (Throwable e) { throw new Error(e); } });
        test("a concatenation", () -> "a" + yielding + 1);
        test("a record's toString", () -> new Printed(yielding).toString());
        test("an initializer", Initialized::touch);
        test("a stack walk", () -> StackWalker.getInstance().walk(frames -> yieldHere()));
        test("a synchronized block", () -> { synchronized (new Object()) { return yieldHere(); } });
        test("a synchronized method", Main::inSynchronizedMethod);
        test("a call after a block", () -> { synchronized (method) { verdict = null; } return yieldHere(); });
        System.out.println(method.invoke(null));
    }
}
