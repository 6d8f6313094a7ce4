// Lambda call sites for every pair of types, most of which no compiler would write. Each line starts from one type,
// and gives for each other type the result, the exception, or a dash if the site does not link.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import org.objectweb.asm.*;
import org.objectweb.asm.Type;

public class Main extends ClassLoader implements Opcodes {
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, int.class, long.class, double.class,
        Character.class, Integer.class, Long.class, Number.class, Comparable.class, Object.class, String.class};
    static final Object[] SAMPLES = {true, (byte) 1, 'c', 2, 3L, 4.5, 'd', 6, 7L, 8, 9, 10, "text"};

    static final Handle METAFACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
        MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class, MethodType.class,
            MethodHandle.class, MethodType.class).toMethodDescriptorString(), false);

    public interface Function {}

    static String descriptor(Class<?> result, Class<?>... parameters) {
        return MethodType.methodType(result, parameters).toMethodDescriptorString();
    }

    static Class<?> erase(Class<?> type) { return type.isPrimitive() ? type : Object.class; }

    /** A class with a factory for each site, and for each type a method that returns its argument. */
    static Class<?> define(List<Class<?>[]> sites, boolean captures) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Sites", null, "java/lang/Object", null);
        for (Class<?> type : TYPES) {
            MethodVisitor code = writer.visitMethod(ACC_STATIC, "same", descriptor(type, type), null, null);
            code.visitVarInsn(Type.getType(type).getOpcode(ILOAD), 0);
            code.visitInsn(Type.getType(type).getOpcode(IRETURN));
            code.visitMaxs(0, 0);
        }
        for (int index = 0; index < sites.size(); index++) {
            Class<?> given = sites.get(index)[0], target = sites.get(index)[1], result = sites.get(index)[2];
            String factory = captures ? descriptor(Function.class, given) : descriptor(Function.class);
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "site" + index, factory, null, null);
            if (captures) code.visitVarInsn(Type.getType(given).getOpcode(ILOAD), 0);
            code.visitInvokeDynamicInsn("call", factory, METAFACTORY,
                Type.getType(captures ? descriptor(erase(result)) : descriptor(erase(result), erase(given))),
                new Handle(H_INVOKESTATIC, "Sites", "same", descriptor(target, target), false),
                Type.getType(captures ? descriptor(result) : descriptor(result, given)));
            code.visitInsn(ARETURN);
            code.visitMaxs(0, 0);
        }
        byte[] bytes = writer.toByteArray();
        return new Main().defineClass("Sites", bytes, 0, bytes.length);
    }

    static void run(String title, int row, List<Class<?>[]> sites, boolean captures) throws Exception {
        Class<?> holder = define(sites, captures);
        Object[] none = {}, sample = {SAMPLES[row]};
        StringBuilder line = new StringBuilder(title);
        for (int index = 0; index < sites.size(); index++) {
            Method factory = captures ? holder.getMethod("site" + index, TYPES[row]) : holder.getMethod("site" + index);
            try {
                Object lambda = factory.invoke(null, captures ? sample : none);
                Method call = lambda.getClass().getDeclaredMethods()[0];
                call.setAccessible(true);
                Object result = call.invoke(lambda, captures ? none : sample);
                line.append(' ').append(result.getClass().getSimpleName().charAt(0)).append(result);
            } catch (InvocationTargetException e) {
                line.append(e.getCause() instanceof BootstrapMethodError ? " -" : " " + e.getCause().getClass().getSimpleName());
            } catch (IllegalArgumentException e) {
                // From JDK 21 on, reflection takes a failed cast in a hidden frame for a wrong argument.
                line.append(" ClassCastException");
            }
        }
        System.out.println(line.append("  from ").append(TYPES[row].getSimpleName()));
    }

    public static void main(String[] args) throws Exception {
        for (int row = 0; row < TYPES.length; row++) {
            List<Class<?>[]> parameters = new ArrayList<>(), results = new ArrayList<>();
            for (Class<?> other : TYPES) {
                parameters.add(new Class<?>[] {TYPES[row], other, Object.class});
                results.add(new Class<?>[] {TYPES[row], TYPES[row], other});
            }
            run("parameter", row, parameters, false);
            run("captured", row, parameters, true);
            run("result", row, results, false);
        }
    }
}
