// Writes a jar of classes that extend and call each other. Arguments: their number, and the jar.
import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.util.zip.*;
import org.objectweb.asm.*;

public class Main {
    static String name(int index) {
        return "p" + index / 100 + "/C" + index;
    }

    public static void main(String[] args) throws IOException {
        int count = Integer.parseInt(args[0]);
        try (var jar = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(args[1])))) {
            for (int index = 0; index < count; index++) {
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                // Hierarchies are five classes deep, and every other class has its types inferred.
                String parent = index % 5 == 0 ? "java/lang/Object" : name(index - 1);
                writer.visit(index % 2 == 0 ? V17 : V1_5, ACC_PUBLIC, name(index), null, parent, null);
                for (int method = 0; method < 10; method++) {
                    MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "m" + method, "(I)L" + name(index / 5 * 5) + ";", null, null);
                    int callee = (index * 31 + method) % count;
                    Label skip = new Label();
                    code.visitVarInsn(ILOAD, 1);
                    code.visitJumpInsn(IFEQ, skip);
                    code.visitVarInsn(ALOAD, 0);
                    code.visitTypeInsn(CHECKCAST, name(callee));
                    code.visitVarInsn(ILOAD, 1);
                    code.visitMethodInsn(INVOKEVIRTUAL, name(callee), "m" + method, "(I)L" + name(callee / 5 * 5) + ";", false);
                    code.visitInsn(POP);
                    code.visitLabel(skip);
                    if (index % 2 == 0) code.visitFrame(F_SAME, 0, null, 0, null);
                    code.visitVarInsn(ALOAD, 0);
                    code.visitInsn(ARETURN);
                    code.visitMaxs(0, 0);
                }
                jar.putNextEntry(new ZipEntry(name(index) + ".class"));
                jar.write(writer.toByteArray());
            }
        }
    }
}
