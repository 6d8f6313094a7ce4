import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Code that passes the verifier, in shapes that no compiler writes. */
public class Main {
    static final CountDownLatch SPINNING = new CountDownLatch(1);
    static Object garbage;

    /** A class with the method {@code static Object run(int)}. */
    static byte[] write(String name, int version, Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, ACC_PUBLIC, name, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitMaxs(4, 2);
        return writer.toByteArray();
    }

    static Method method(String name, int version, Consumer<MethodVisitor> body) throws Exception {
        return MethodHandles.lookup().defineClass(write(name, version, body)).getMethod("run", int.class);
    }

    static void emit(MethodVisitor code, int... opcodes) {
        Arrays.stream(opcodes).forEach(code::visitInsn);
    }

    static void moveObjects() {
        System.gc();
        for (int i = 0; i < 100; i++) garbage = new long[] {-1, -1, -1, -1};
    }

    static Throwable aboutToSpin() {
        SPINNING.countDown();
        return new Error();
    }

    static void longOrTwoIntsUnderAValue() throws Exception {
        Method run = method("Tops", V1_8, code -> {
            Label ints = new Label(), join = new Label();
            code.visitVarInsn(ILOAD, 0);
            code.visitJumpInsn(IFEQ, ints);
            emit(code, LCONST_1);
            code.visitLdcInsn("over a long");
            code.visitJumpInsn(GOTO, join);
            code.visitLabel(ints);
            code.visitFrame(F_NEW, 0, null, 0, null);
            emit(code, ICONST_1, ICONST_2);
            code.visitLdcInsn("over two ints");
            code.visitLabel(join);
            code.visitFrame(F_NEW, 0, null, 3, new Object[] {TOP, TOP, "java/lang/String"});
            emit(code, NOP, ARETURN);
        });
        System.out.println(run.invoke(null, 1) + ", " + run.invoke(null, 0));
    }

    static void tryBlockEndsByOverwritingWhatItsHandlerReads() throws Exception {
        Method run = method("LastStore", V1_5, code -> {
            Label start = new Label(), end = new Label(), handler = new Label();
            code.visitTryCatchBlock(start, end, handler, null);
            emit(code, ICONST_3);
            code.visitIntInsn(NEWARRAY, T_INT);
            code.visitVarInsn(ASTORE, 1);
            code.visitLabel(start);
            emit(code, ICONST_5, ICONST_1);
            code.visitVarInsn(ILOAD, 0);
            emit(code, IDIV);
            code.visitVarInsn(ISTORE, 1);
            code.visitLabel(end);
            emit(code, DUP);
            code.visitJumpInsn(IFEQ, end);
            emit(code, ACONST_NULL, ARETURN);
            code.visitLabel(handler);
            code.visitMethodInsn(INVOKESTATIC, "Main", "moveObjects", "()V", false);
            code.visitVarInsn(ALOAD, 1);
            emit(code, ARETURN);
        });
        System.out.println(Arrays.toString((int[]) run.invoke(null, 0)));
    }

    static void lambdaWithMoreSlotsThanAMethodHas() throws Exception {
        String objects = "(" + "Ljava/lang/Object;".repeat(200) + ")V";
        Type longs = Type.getType("(" + "J".repeat(200) + ")V");
        ClassWriter target = new ClassWriter(0);
        target.visit(V1_8, ACC_PUBLIC, "Target", null, "java/lang/Object", null);
        target.visitMethod(ACC_STATIC | ACC_NATIVE, "take", objects, null, null);
        MethodHandles.lookup().defineClass(target.toByteArray());
        Method factory = Arrays.stream(LambdaMetafactory.class.getMethods())
                .filter(method -> method.getName().equals("metafactory")).findAny().get();
        Method run = method("Wide", V1_8, code -> {
            Handle bootstrap = new Handle(H_INVOKESTATIC, Type.getInternalName(LambdaMetafactory.class),
                    factory.getName(), Type.getMethodDescriptor(factory), false);
            Handle take = new Handle(H_INVOKESTATIC, "Target", "take", objects, false);
            code.visitInvokeDynamicInsn("take", "()Ljava/lang/Runnable;", bootstrap, longs, take, longs);
            emit(code, ARETURN);
        });
        try {
            run.invoke(null, 0);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().getClass());
        }
    }

    static void hostNamedLikeTheJdksImage() throws Exception {
        byte[] host = write("jrt:", V1_8, code -> emit(code, ACONST_NULL, ARETURN));
        byte[] invalid = write("Invalid", V1_8, code -> emit(code, ICONST_1, ARETURN));
        try {
            MethodHandles.lookup().defineHiddenClass(host, true).defineHiddenClass(invalid, true);
        } catch (VerifyError e) {
            System.out.println("its classes are verified all the same");
        }
    }

    static void handlerThatCatchesItsOwnThrow() throws Exception {
        Method run = method("Spin", V1_5, code -> {
            Label start = new Label(), end = new Label();
            code.visitTryCatchBlock(start, end, start, null);
            code.visitMethodInsn(INVOKESTATIC, "Main", "aboutToSpin", "()Ljava/lang/Throwable;", false);
            code.visitLabel(start);
            emit(code, ATHROW);
            code.visitLabel(end);
        });
        Thread spinner = new Thread(() -> {
            try {
                run.invoke(null, 0);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
        spinner.setDaemon(true);
        spinner.start();
        SPINNING.await();
        while (!spinner.getStackTrace()[0].getClassName().equals("Spin")) Thread.yield();
        System.gc();
        System.out.println("a collection gets past the spinning thread");
    }

    public static void main(String[] args) throws Exception {
        longOrTwoIntsUnderAValue();
        tryBlockEndsByOverwritingWhatItsHandlerReads();
        lambdaWithMoreSlotsThanAMethodHas();
        hostNamedLikeTheJdksImage();
        handlerThatCatchesItsOwnThrow();
    }
}
