// Chains of 10,000 superclasses or initializers work or overflow the stack, and 70,000 virtual methods fit one class.
import static org.objectweb.asm.Opcodes.*;

import java.util.function.IntFunction;
import org.objectweb.asm.*;

public class Main {
    static final int LENGTH = 10_000;

    /** Makes the class called C<n> on demand. */
    static class Chain extends ClassLoader {
        final IntFunction<ClassWriter> maker;

        Chain(IntFunction<ClassWriter> maker) { this.maker = maker; }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.startsWith("C") ? findClass(name) : super.loadClass(name, resolve);
        }

        @Override protected Class<?> findClass(String name) {
            byte[] bytes = maker.apply(Integer.parseInt(name.substring(1))).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        Class<?> get(int n) throws Exception { return Class.forName("C" + n, true, this); }
    }

    static MethodVisitor method(ClassWriter w, int access, String name, String descriptor) {
        return w.visitMethod(ACC_PUBLIC | access, name, descriptor, null, null);
    }

    static void end(MethodVisitor m, int opcode) {
        m.visitInsn(opcode);
        m.visitMaxs(2, 1);
    }

    static ClassWriter subclass(int n) {
        String parent = n == 0 ? "java/lang/Object" : "C" + (n - 1);
        ClassWriter w = new ClassWriter(0);
        w.visit(V17, ACC_PUBLIC, "C" + n, null, parent, null);
        MethodVisitor m = method(w, 0, "<init>", "()V");
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        end(m, RETURN);
        return w;
    }

    static ClassWriter initializer(int n) {
        ClassWriter w = new ClassWriter(0);
        w.visit(V17, ACC_PUBLIC, "C" + n, null, "java/lang/Object", null);
        w.visitField(ACC_PUBLIC | ACC_STATIC, "depth", "I", null, null);
        MethodVisitor m = method(w, ACC_STATIC, "<clinit>", "()V");
        if (n == 0) m.visitInsn(ICONST_0);
        else m.visitFieldInsn(GETSTATIC, "C" + (n - 1), "depth", "I");
        m.visitInsn(ICONST_1);
        m.visitInsn(IADD);
        m.visitFieldInsn(PUTSTATIC, "C" + n, "depth", "I");
        end(m, RETURN);
        return w;
    }

    /** Classes 0 to 69 add 1,000 methods each, and class 70 overrides those of class 69. */
    static ClassWriter wide(int n) {
        ClassWriter w = subclass(n);
        for (int i = 0; i < 1000; i++) {
            MethodVisitor m = method(w, 0, "m" + Math.min(n, 69) + "_" + i, "()I");
            m.visitIntInsn(BIPUSH, n);
            end(m, IRETURN);
        }
        return w;
    }

    interface Attempt { boolean run() throws Exception; }

    static void worksOrOverflows(String label, Attempt attempt) throws Exception {
        boolean acceptable;
        try {
            acceptable = attempt.run();
        } catch (StackOverflowError e) {
            acceptable = true;
        }
        System.out.println(label + ": " + acceptable);
    }

    public static void main(String[] args) throws Exception {
        Chain steps = new Chain(Main::subclass);
        for (int n = 0; n < 500; n++) steps.get(n);
        Object leaf = steps.get(499).getConstructor().newInstance();
        Object middle = steps.get(250).getConstructor().newInstance();
        System.out.println("casts: " + steps.get(250).isInstance(leaf) + " " + steps.get(251).isInstance(middle));

        Chain wide = new Chain(Main::wide);
        Object widest = wide.get(70).getConstructor().newInstance();
        System.out.println("dispatch: " + wide.get(0).getMethod("m0_0").invoke(widest)
            + " " + wide.get(69).getMethod("m69_999").invoke(widest));

        worksOrOverflows("initializers", () -> new Chain(Main::initializer).get(LENGTH - 1).getField("depth").getInt(null) == LENGTH);
        worksOrOverflows("superclasses", () -> {
            Chain chain = new Chain(Main::subclass);
            return chain.get(LENGTH - 1).getSuperclass() == chain.get(LENGTH - 2);
        });
    }
}
