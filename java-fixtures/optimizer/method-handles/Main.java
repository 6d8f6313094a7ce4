import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.reflect.Field;

/** Constant handles are folded into their callers, but what can change is still seen to. */
public class Main {
    static class Base { int size() { return 1; } }
    static class Settings { final int limit = Integer.parseInt("1"); }
    record Point(int x, Object tag) {}

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final Settings SETTINGS = new Settings();
    static final Point POINT = new Point(4, "tag");
    static final MethodHandle CURRENT = SITE.dynamicInvoker(), SWITCHED, COMBINED, SIZE, DIVIDE;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class).withInvokeExactBehavior();

    static int divide(int a, int b) { return a / b; }
    static boolean isOdd(int a) { return a % 2 == 1; }

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            DIVIDE = lookup.findStatic(Main.class, "divide", methodType(int.class, int.class, int.class));
            SIZE = lookup.findVirtual(Base.class, "size", methodType(int.class));
            SWITCHED = SWITCH.guardWithTest(MethodHandles.constant(int.class, 10), MethodHandles.constant(int.class, 20));
            MethodHandle test = lookup.findStatic(Main.class, "isOdd", methodType(boolean.class, int.class));
            MethodHandle chosen = MethodHandles.guardWithTest(test, MethodHandles.insertArguments(DIVIDE, 1, 3), MethodHandles.insertArguments(DIVIDE, 0, 1000));
            MethodHandle fallback = MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, ArithmeticException.class);
            COMBINED = MethodHandles.catchException(chosen, ArithmeticException.class, fallback).asType(methodType(Object.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int share(int parts) {
        try {
            return (int) DIVIDE.invokeExact(6, parts);
        } catch (RuntimeException e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        Field limit = Settings.class.getDeclaredField("limit");
        limit.setAccessible(true);
        long[] sums = new long[6];
        Base base = new Base();
        for (int i = 0; i < 5 * Hot.TURNS; i++) {
            if (i % 9000 == 8999) SITE.setTarget(MethodHandles.constant(int.class, i));
            if (i == 70_001) SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
            if (i == 80_002) base = new Base() { int size() { return 2; } };
            if (i % 10_000 == 9999) limit.setInt(SETTINGS, i);
            sums[0] += (int) CURRENT.invokeExact();
            sums[1] += (int) SWITCHED.invokeExact();
            sums[2] += (Integer) (Object) COMBINED.invokeExact((Object) (i % 1000));
            sums[3] += (int) SIZE.invokeExact(base);
            ELEMENT.set(sums, 4, (long) ELEMENT.get(sums, 4) + POINT.x + share(2));
            sums[5] += SETTINGS.limit;
        }
        System.out.println(java.util.Arrays.toString(sums));
        System.out.println(Hot.thrownBy(() -> share(0)));
    }
}
