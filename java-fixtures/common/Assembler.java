import static org.objectweb.asm.Opcodes.*;

import java.util.*;
import org.objectweb.asm.*;

/** Writes classes that javac would not, and runs them. A program extends it, and names ASM in its jars.txt. */
class Assembler {
    // A small text assembler. Instructions are separated by "; ", "x:" is a label,
    // "frame LOCALS / STACK" is a full stack map frame and "try FROM TO HANDLER TYPE" a handler.
    static class Gen {
        final ClassWriter w = new ClassWriter(0);
        final String name;

        Gen(int version, int access, String name, String parent, String... interfaces) {
            this.name = name;
            w.visit(version, access, name, null, parent, interfaces);
        }

        Gen field(int access, String name, String desc) {
            w.visitField(access, name, desc, null, null).visitEnd();
            return this;
        }

        Gen init(String parent) {
            return method(ACC_PUBLIC, "<init>()V", 1, 1, "aload 0; invokespecial " + parent + " <init> ()V; return");
        }

        Gen method(int access, String signature, int maxStack, int maxLocals, String code, Object... constants) {
            int paren = signature.indexOf('(');
            MethodVisitor m = w.visitMethod(access, signature.substring(0, paren), signature.substring(paren), null, null);
            if (code != null) {
                Map<String, Label> labels = new HashMap<>();
                m.visitCode();
                for (String line : code.replace("; ", "\n").split("\n")) emit(m, line.split(" "), labels, constants);
                m.visitMaxs(maxStack, maxLocals);
            }
            m.visitEnd();
            return this;
        }

        static void emit(MethodVisitor m, String[] a, Map<String, Label> labels, Object[] constants) {
            if (a[0].endsWith(":")) {
                m.visitLabel(label(labels, a[0].substring(0, a[0].length() - 1)));
                if (a.length > 1) emit(m, Arrays.copyOfRange(a, 1, a.length), labels, constants);
                return;
            }
            if (a[0].equals("try")) {
                m.visitTryCatchBlock(label(labels, a[1]), label(labels, a[2]), label(labels, a[3]), a.length > 4 ? a[4] : null);
                return;
            }
            if (a[0].equals("frame")) {
                List<Object> locals = new ArrayList<>(), stack = new ArrayList<>(), into = locals;
                for (int i = 1; i < a.length; i++) {
                    if (a[i].equals("/")) into = stack;
                    else if (a[i].startsWith("@")) into.add(label(labels, a[i].substring(1)));
                    else into.add(a[i].contains("/") || a[i].length() == 1 || a[i].startsWith("[") ? a[i] : constant(a[i]));
                }
                m.visitFrame(F_FULL, locals.size(), locals.toArray(), stack.size(), stack.toArray());
                return;
            }
            int op = (Integer) constant(a[0]);
            if (a.length == 1) m.visitInsn(op);
            else if (op == LDC) m.visitLdcInsn(a[1].startsWith("#") ? constants[Integer.parseInt(a[1].substring(1))] : a[1]);
            else if (op == BIPUSH || op == SIPUSH || op == NEWARRAY) m.visitIntInsn(op, Integer.parseInt(a[1]));
            else if (op == IINC) m.visitIincInsn(Integer.parseInt(a[1]), Integer.parseInt(a[2]));
            else if (op <= ASTORE || op == RET) m.visitVarInsn(op, Integer.parseInt(a[1]));
            else if (op <= JSR || op == IFNULL || op == IFNONNULL) m.visitJumpInsn(op, label(labels, a[1]));
            else if (op <= PUTFIELD) m.visitFieldInsn(op, a[1], a[2], a[3]);
            else if (op <= INVOKEINTERFACE) m.visitMethodInsn(op, a[1], a[2], a[3], op == INVOKEINTERFACE || a.length > 4);
            else if (op == MULTIANEWARRAY) m.visitMultiANewArrayInsn(a[1], Integer.parseInt(a[2]));
            else m.visitTypeInsn(op, a[1]);
        }

        static Label label(Map<String, Label> labels, String name) {
            if (!labels.containsKey(name)) labels.put(name, new Label());
            return labels.get(name);
        }

        static Object constant(String name) {
            try {
                return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).get(null);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(name, e);
            }
        }
    }

    /** That of Java 17, or of an older JDK that runs this. */
    static final int VERSION = Math.min(V17, (int) Float.parseFloat(System.getProperty("java.class.version")));
    static final String OBJECT = "java/lang/Object";
    static final int PUBLIC_STATIC = ACC_PUBLIC | ACC_STATIC;

    static Gen cls(String name, String parent, String... interfaces) {
        return new Gen(VERSION, ACC_PUBLIC | ACC_SUPER, name, parent, interfaces);
    }

    static class Loader extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        Loader(Gen... classes) {
            for (Gen g : classes) files.put(g.name.replace('/', '.'), g.w.toByteArray());
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] b = files.get(name);
            if (b == null) throw new ClassNotFoundException(name);
            return defineClass(name, b, 0, b.length);
        }

        /** Initializes the class and calls its static method: the result, or the class of what was thrown. */
        String call(String className, String method) {
            Class<?> c;
            try {
                c = Class.forName(className, true, this);
            } catch (ClassNotFoundException | LinkageError e) {
                return e.getClass().getSimpleName();
            }
            try {
                return String.valueOf(c.getMethod(method).invoke(null));
            } catch (java.lang.reflect.InvocationTargetException e) {
                return e.getCause().getClass().getSimpleName() + " when run";
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** Runs run() of the first class in a fresh loader. */
    static void show(String label, Gen... classes) {
        System.out.println(label + ": " + new Loader(classes).call(classes[0].name.replace('/', '.'), "run"));
    }

    /** Returns a copy of the bytes with the only occurrence of one hex string replaced by another. */
    static byte[] patch(byte[] bytes, String from, String to) {
        StringJoiner digits = new StringJoiner(" ");
        for (byte b : bytes) digits.add(Integer.toHexString(0x100 | b & 0xff).substring(1));
        String all = digits.toString();
        if (all.indexOf(from) < 0 || all.indexOf(from) != all.lastIndexOf(from)) throw new IllegalArgumentException(from + " in " + all);
        String[] pairs = all.replace(from, to).split(" ");
        byte[] patched = new byte[pairs.length];
        for (int i = 0; i < pairs.length; i++) patched[i] = (byte) Integer.parseInt(pairs[i], 16);
        return patched;
    }

    static String outcome(byte[] bytes) {
        Loader loader = new Loader();
        loader.files.put("T", bytes);
        return loader.call("T", "run");
    }

    static void show(String label, byte[] bytes) { System.out.println(label + ": " + outcome(bytes)); }
}
