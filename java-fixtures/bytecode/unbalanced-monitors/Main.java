import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Methods that enter and exit monitors in ways that no compiler writes. */
public class Main {
    /** Runs a method that does each of {@code steps} with its argument, and returns. */
    static void show(String label, int... steps) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, "Careless", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(Ljava/lang/Throwable;)V", null, null);
        for (int step : steps) {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(step);
        }
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        Class<?> careless = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass();
        Throwable lock = new ArithmeticException();
        String outcome = "returns";
        try {
            careless.getMethod("run", Throwable.class).invoke(null, lock);
        } catch (InvocationTargetException e) {
            outcome = e.getCause().getClass().getSimpleName();
        }
        System.out.println(label + ": " + outcome + (Thread.holdsLock(lock) ? ", still locked" : ""));
    }

    public static void main(String[] args) throws Exception {
        show("balanced", MONITORENTER, MONITORENTER, MONITOREXIT, MONITOREXIT);
        show("returns while locked", MONITORENTER);
        show("exits once too few", MONITORENTER, MONITORENTER, MONITOREXIT);
        show("exits once too often", MONITORENTER, MONITOREXIT, MONITOREXIT);
        show("throws while locked", MONITORENTER, ATHROW);
        show("throws once unlocked", MONITORENTER, MONITOREXIT, ATHROW);
    }
}
