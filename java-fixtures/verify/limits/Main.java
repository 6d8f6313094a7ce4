// Classes at and past minijvm's limits. HotSpot has other limits, so a test checks this output.
import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.function.*;
import org.objectweb.asm.*;

public class Main {
    static final String OBJECT = "java/lang/Object";
    static final int CHAIN = 10_000;

    public static void main(String[] args) {
        show("large file", index -> Arrays.copyOf(type(V17, 0, OBJECT, writer -> {}), (64 << 20) + 1));
        show("annotations 200 deep", index -> type(V17, 0, OBJECT, writer -> annotate(writer, 200)));
        show("annotations 100000 deep", index -> type(V17, 0, OBJECT, writer -> annotate(writer, 100_000)));
        show("100 branches, 65535 locals", index -> branches(V17, 100));
        show("10000 branches, 65535 locals", index -> branches(V17, 10_000));
        show("100 branches, 65535 locals, inferred", index -> branches(V1_5, 100));
        show("10000 branches, 65535 locals, inferred", index -> branches(V1_5, 10_000));
        show("subroutines 50 deep", index -> subroutines(50));
        show("subroutines 5000 deep", index -> subroutines(5000));
        show("4096 subroutine calls", index -> doublingSubroutines(1, 0));
        show("4096 subroutine calls, 1000 handlers", index -> doublingSubroutines(1000, 0));
        show("4096 subroutine calls, 10000 operands", index -> doublingSubroutines(1, 10_000));
        show("superclass chain", index -> type(V17, index, index < CHAIN ? "C" + (index + 1) : OBJECT, writer -> {}));
        show("initializer chain", index -> withInitializer(V17, index, code -> {
            if (index < CHAIN) code.visitTypeInsn(NEW, "C" + (index + 1));
        }));
    }

    /** Initializes C0. Class Cn has the bytes that `classes` gives for n. */
    static void show(String label, IntFunction<byte[]> classes) {
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                byte[] bytes = classes.apply(Integer.parseInt(name.substring(1)));
                return defineClass(name, bytes, 0, bytes.length);
            }
        };
        try {
            Class.forName("C0", true, loader);
            System.out.println(label + ": works");
        } catch (ClassNotFoundException | LinkageError | StackOverflowError e) {
            System.out.println(label + ": " + e.toString().lines().findFirst().get());
        }
    }

    static byte[] type(int version, int index, String parent, Consumer<ClassWriter> members) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, ACC_PUBLIC, "C" + index, null, parent, null);
        members.accept(writer);
        return writer.toByteArray();
    }

    static byte[] withInitializer(int version, int index, Consumer<MethodVisitor> body) {
        return type(version, index, OBJECT, writer -> {
            MethodVisitor code = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
            body.accept(code);
            code.visitInsn(RETURN);
            code.visitMaxs(20_000, 65535);
        });
    }

    static void annotate(ClassWriter writer, int depth) {
        AnnotationVisitor[] levels = new AnnotationVisitor[depth];
        levels[0] = writer.visitAnnotation("LA;", true);
        for (int level = 1; level < depth; level++) levels[level] = levels[level - 1].visitAnnotation("value", "LA;");
        for (AnnotationVisitor level : levels) level.visitEnd();
    }

    static byte[] branches(int version, int count) {
        return withInitializer(version, 0, code -> {
            Object[] locals = new Object[65535];
            Arrays.fill(locals, TOP);
            code.visitInsn(ICONST_0);
            code.visitVarInsn(ISTORE, 65534);
            for (int branch = 0; branch < count; branch++) {
                Label next = new Label();
                code.visitJumpInsn(GOTO, next);
                code.visitLabel(next);
                if (version == V17) code.visitFrame(branch == 0 ? F_FULL : F_SAME, branch == 0 ? locals.length : 0, locals, 0, null);
            }
        });
    }

    /** Twelve subroutines, each of which calls the next twice. */
    static byte[] doublingSubroutines(int handlers, int operands) {
        return withInitializer(V1_5, 0, code -> {
            Label start = new Label(), end = new Label();
            for (int row = 0; row < handlers; row++) code.visitTryCatchBlock(start, end, end, null);
            for (int operand = 0; operand < operands; operand++) code.visitInsn(ICONST_0);
            code.visitLabel(start);
            for (int level = 0; level < 12; level++) {
                Label next = new Label();
                code.visitJumpInsn(JSR, next);
                code.visitJumpInsn(JSR, next);
                if (level == 0) code.visitInsn(RETURN); else code.visitVarInsn(RET, level - 1);
                code.visitLabel(next);
                code.visitVarInsn(ASTORE, level);
            }
            code.visitVarInsn(RET, 11);
            code.visitLabel(end);
        });
    }

    static byte[] subroutines(int depth) {
        return withInitializer(V1_5, 0, code -> {
            for (int level = 0; level < depth; level++) {
                Label next = new Label();
                code.visitJumpInsn(JSR, next);
                if (level == 0) code.visitInsn(RETURN); else code.visitVarInsn(RET, level - 1);
                code.visitLabel(next);
                code.visitVarInsn(ASTORE, level);
            }
            code.visitVarInsn(RET, depth - 1);
        });
    }
}
