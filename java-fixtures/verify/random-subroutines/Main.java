// Random methods full of jsr, ret, jumps and handlers, in a version that is verified by inference. Prints the result
// of each. Arguments: the first seed and the number of methods.
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.*;
import org.objectweb.asm.*;

public class Main {
    static final int SUBROUTINES = 3, VARIABLES = 3, SUM = VARIABLES + SUBROUTINES;
    static int fuel;

    /** Ends every loop, and now and then moves the objects that the frames refer to. */
    public static int tick() {
        if (--fuel == 15) System.gc();
        return Math.max(fuel, 0) % 3;
    }

    public static void main(String[] args) throws Exception {
        int first = Integer.parseInt(args[0]), count = Integer.parseInt(args[1]);
        for (int seed = first; seed < first + count; seed++) {
            byte[] bytes = new Main(seed).generate();
            Class<?> generated = new ClassLoader() {
                final Class<?> defined = defineClass("T", bytes, 0, bytes.length);
            }.defined;
            fuel = 20;
            try {
                System.out.println(seed + ": " + generated.getMethod("run").invoke(null));
            } catch (InvocationTargetException e) {
                System.out.println(seed + ": " + e.getCause().getClass().getSimpleName());
            } catch (LinkageError e) {
                System.out.println(seed + ": " + e.getClass().getSimpleName());
            }
        }
    }

    final SplittableRandom random;
    final ClassWriter writer = new ClassWriter(0);
    final MethodVisitor code;
    /** The start and the last statement of the body, and then of each subroutine. */
    final Label[] starts = new Label[SUBROUTINES + 1], ends = new Label[SUBROUTINES + 1];

    Main(int seed) {
        random = new SplittableRandom(seed);
        writer.visit(V1_5, ACC_PUBLIC, "T", null, "java/lang/Object", null);
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()I", null, null);
        Arrays.setAll(starts, part -> new Label());
        Arrays.setAll(ends, part -> new Label());
    }

    byte[] generate() {
        code.visitInsn(ICONST_1);
        code.visitVarInsn(ISTORE, SUM);
        for (int variable = 0; variable < VARIABLES; variable++) store(variable, variable % 2);
        for (int part = 0; part <= SUBROUTINES; part++) {
            code.visitLabel(starts[part]);
            if (part > 0) code.visitVarInsn(ASTORE, VARIABLES + part - 1);
            for (int count = random.nextInt(1, 5); count > 0; count--) statement(part, 2);
            code.visitLabel(ends[part]);
            if (part == 0) {
                code.visitVarInsn(ILOAD, SUM);
                code.visitInsn(IRETURN);
            } else {
                code.visitVarInsn(RET, VARIABLES + (rarely() ? random.nextInt(SUBROUTINES) : part - 1));
            }
        }
        code.visitMaxs(8, SUM + 1);
        return writer.toByteArray();
    }

    boolean rarely() {
        return random.nextInt(12) == 0;
    }

    void statement(int part, int depth) {
        int variable = random.nextInt(VARIABLES), kind = rarely() ? random.nextInt(3) : variable % 2;
        Label before = new Label(), after = new Label(), handler = new Label();
        switch (random.nextInt(depth > 0 ? 9 : 6)) {
            case 0 -> store(variable, kind);
            case 1, 2 -> {
                load(variable, kind);
                addToSum();
            }
            case 3, 4 -> {
                if (part == SUBROUTINES && !rarely()) return;
                boolean carriesValue = random.nextInt(4) == 0;
                if (carriesValue) load(variable, kind);
                code.visitJumpInsn(JSR, starts[part == SUBROUTINES ? random.nextInt(1, part + 1) : random.nextInt(part + 1, SUBROUTINES + 1)]);
                if (carriesValue) addToSum();
            }
            case 5 -> branch(IFNE, ends[random.nextInt(3) == 0 ? random.nextInt(part + 1) : part]);
            case 6 -> {
                branch(IFEQ, after);
                statement(part, depth - 1);
            }
            case 7 -> {
                code.visitLabel(before);
                statement(part, depth - 1);
                branch(IFNE, before);
            }
            default -> {
                code.visitTryCatchBlock(before, handler, handler, null);
                code.visitLabel(before);
                statement(part, depth - 1);
                branch(IFEQ, after);
                code.visitInsn(ACONST_NULL);
                code.visitInsn(ATHROW);
                code.visitLabel(handler);
                code.visitInsn(POP);
                statement(part, depth - 1);
            }
        }
        code.visitLabel(after);
    }

    void branch(int opcode, Label target) {
        code.visitMethodInsn(INVOKESTATIC, "Main", "tick", "()I", false);
        code.visitJumpInsn(opcode, target);
    }

    /** The kinds are int, String and long. */
    void store(int variable, int kind) {
        code.visitIntInsn(SIPUSH, random.nextInt(10_000));
        if (kind == 1) code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "toString", "(I)Ljava/lang/String;", false);
        if (kind == 2) code.visitInsn(I2L);
        code.visitVarInsn(new int[] {ISTORE, ASTORE, LSTORE}[kind], variable);
    }

    /** Pushes an int that depends on the variable. */
    void load(int variable, int kind) {
        code.visitVarInsn(new int[] {ILOAD, ALOAD, LLOAD}[kind], variable);
        if (kind == 1) code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "hashCode", "()I", false);
        if (kind == 2) code.visitInsn(L2I);
    }

    void addToSum() {
        code.visitVarInsn(ILOAD, SUM);
        code.visitIntInsn(BIPUSH, 31);
        code.visitInsn(IMUL);
        code.visitInsn(IADD);
        code.visitVarInsn(ISTORE, SUM);
    }
}
