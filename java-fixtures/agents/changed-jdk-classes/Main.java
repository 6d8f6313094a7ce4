import java.io.*;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.*;
import org.objectweb.asm.*;

/** The JDK's methods count their calls, even those that a VM would rather not run at all. */
public class Main {
    /** The bootstrap loader gets its own copy, which the application loader then finds first. */
    public static class Probe {
        public static Thread watched;
        public static int hits;

        public static void hit() {
            if (watched != null && Thread.currentThread() == watched) hits++;
        }
    }

    /** Makes one method call the probe first. With a prefix, it wraps a native method. */
    record Counter(String owner, String method, String prefix) implements ClassFileTransformer {
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (!owner.equals(name)) return null;
            // ASM refuses versions that are newer than itself.
            byte version = bytes[7];
            bytes = bytes.clone();
            bytes[7] = 61;
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
                public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                    if (!method.equals(name.concat(type))) return super.visitMethod(access, name, type, generic, thrown);
                    MethodVisitor code = super.visitMethod(access & ~Opcodes.ACC_NATIVE, name, type, generic, thrown);
                    code.visitMethodInsn(Opcodes.INVOKESTATIC, "Main$Probe", "hit", "()V", false);
                    if (prefix == null) return code;
                    code.visitVarInsn(Opcodes.ILOAD, 0);
                    code.visitVarInsn(Opcodes.ILOAD, 1);
                    code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, prefix.concat(name), type, false);
                    code.visitInsn(Opcodes.IRETURN);
                    code.visitMaxs(0, 0);
                    return super.visitMethod(access, prefix.concat(name), type, generic, thrown);
                }
            }, 0);
            bytes = writer.toByteArray();
            bytes[7] = version;
            return bytes;
        }
    }

    static int hitsOf(Runnable work) {
        work.run();
        Probe.hits = 0;
        Probe.watched = Thread.currentThread();
        for (int i = 0; i < 20; i++) work.run();
        Probe.watched = null;
        return Probe.hits;
    }

    static void count(String owner, String method, Runnable work) throws Exception {
        Class<?> type = Class.forName(owner.replace('/', '.'));
        Counter counter = new Counter(owner, method, null);
        int before = hitsOf(work);
        Agent.instrumentation.addTransformer(counter, true);
        Agent.instrumentation.retransformClasses(type);
        int during = hitsOf(work);
        Agent.instrumentation.removeTransformer(counter);
        Agent.instrumentation.retransformClasses(type);
        System.out.println(owner + "." + method + ": " + before + " " + during + " " + hitsOf(work));
    }

    static class Empty {}

    public static void main(String[] args) throws Exception {
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream("probe.jar"))) {
            out.putNextEntry(new JarEntry("Main$Probe.class"));
            out.write(Agent.bytesOf("Main$Probe"));
        }
        Agent.instrumentation.appendToBootstrapClassLoaderSearch(new JarFile("probe.jar"));
        // A transformer must not need a class that it is being asked about.
        new Counter("java/util/Stack", "empty()Z", null).transform(null, "java/util/Stack", null, null, Agent.bytesOf("java.util.Stack"));

        List<String> list = new ArrayList<>();
        count("java/util/ArrayList", "size()I", () -> list.size());
        count("java/lang/Object", "<init>()V", () -> new Empty());
        count("java/lang/Class", "cast(Ljava/lang/Object;)Ljava/lang/Object;", () -> String.class.cast("text"));
        count("java/lang/StringBuilder", "append(C)Ljava/lang/StringBuilder;", () -> new StringBuilder().append('c'));
        // `String.equals` is not changed, but calls this.
        String one = new String("text"), other = new String("text");
        count("java/lang/StringLatin1", "equals([B[B)Z", () -> one.equals(other));
        count("java/lang/Integer", "bitCount(I)I", () -> Integer.bitCount(5));

        // These two are changed as they are loaded.
        Agent.instrumentation.addTransformer(new Counter("java/util/zip/Adler32", "reset()V", null));
        Counter wrapper = new Counter("java/util/zip/Adler32", "update(II)I", "wrapped_");
        Agent.instrumentation.addTransformer(wrapper);
        Agent.instrumentation.setNativeMethodPrefix(wrapper, "wrapped_");
        var checksum = new java.util.zip.Adler32();
        System.out.println(hitsOf(() -> checksum.reset()) + " " + hitsOf(() -> checksum.update(7)) + " " + checksum.getValue());
    }
}
