import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import org.objectweb.asm.*;

/** Selection in hierarchies that javac refuses, by instruction and through method handles. */
public class Main extends Assembler {
    static Gen answering(int version, String name, String parent, int access, int answer) {
        Gen gen = new Gen(version, ACC_PUBLIC | ACC_SUPER, name, parent).init(parent);
        return gen.method(access, "m()I", 1, 1, "bipush " + answer + "; ireturn");
    }

    static String make(String name) { return "new " + name + "; dup; invokespecial " + name + " <init> ()V; "; }

    static Gen runner(String code, Object... constants) {
        return cls("Run", OBJECT).method(PUBLIC_STATIC, "run()I", 3, 0, code, constants);
    }

    /** B.m is package-private in p, so C.m cannot override it. Since version 51, it still overrides A.m. */
    static void overriding(int version) {
        Gen[] classes = {
            answering(VERSION, "p/A", OBJECT, ACC_PUBLIC, 1), answering(VERSION, "p/B", "p/A", 0, 2),
            answering(version, "q/C", "p/B", ACC_PUBLIC, 3),
        };
        show("version " + version, runner(make("q/C") + "invokevirtual p/A m ()I; ireturn"), classes[0], classes[1], classes[2]);
        Handle handle = new Handle(H_INVOKEVIRTUAL, "p/A", "m", "()I", false);
        String call = "ldc #0; " + make("q/C") + "invokevirtual java/lang/invoke/MethodHandle invoke (Lp/A;)I; ireturn";
        show("  by handle", runner(call, handle), classes[0], classes[1], classes[2]);
    }

    static void superCallPassesStatic(String label, String call) {
        Gen bottom = cls("C", "B").init("B").method(ACC_PUBLIC, "up()I", 2, 1, call, new Handle(H_INVOKESPECIAL, "A", "m", "()I", false));
        show(label, runner(make("C") + "invokevirtual C up ()I; ireturn"), bottom,
            answering(VERSION, "A", OBJECT, ACC_PUBLIC, 1), answering(VERSION, "B", "A", PUBLIC_STATIC, 2));
    }

    static void interfaceCall(String label, int access) {
        Gen declared = new Gen(VERSION, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, "I", OBJECT).method(ACC_PUBLIC | ACC_ABSTRACT, "m()I", 0, 0, null);
        Gen parent = new Gen(VERSION, ACC_PUBLIC | ACC_ABSTRACT, "A", OBJECT).init(OBJECT).method(access | ACC_ABSTRACT, "m()I", 0, 0, null);
        show(label, runner(make("B") + "invokeinterface I m ()I; ireturn"), declared, parent, cls("B", "A", "I").init("A"));
    }

    static void constant(String label, Object constant) {
        Gen holder = answering(VERSION, "A", OBJECT, ACC_PUBLIC, 1).field(PUBLIC_STATIC, "f", "I");
        show(label, runner("ldc #0; pop; iconst_0; ireturn", constant), holder);
    }

    /** A lookup binds its class's loader to the classes in a member's type. A public lookup acts for no class. */
    static void membersOfTwoLoaders(String label, MethodHandles.Lookup lookup, String name) throws Throwable {
        String descriptor = "L" + name + ";";
        Loader[] loaders = new Loader[2];
        for (int i = 0; i < loaders.length; i++) {
            Gen both = cls(name, OBJECT).field(PUBLIC_STATIC, "kept", descriptor)
                .method(PUBLIC_STATIC, "take(" + descriptor + ")I", 1, 1, "iconst_5; ireturn");
            loaders[i] = new Loader(both);
            Class<?> type = loaders[i].loadClass(name);
            try {
                Object result = name.equals("Field") ? lookup.findStaticGetter(type, "kept", type).invoke()
                    : lookup.findStatic(type, "take", MethodType.methodType(int.class, type)).invoke(null);
                System.out.println(label + ", " + name + ": " + result);
            } catch (ReflectiveOperationException e) {
                System.out.println(label + ", " + name + ": " + e.getClass().getName() + " from " + e.getCause().getClass().getName());
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        overriding(V1_6);
        overriding(V1_7);
        superCallPassesStatic("super call past a static", "aload 0; invokespecial A m ()I; ireturn");
        superCallPassesStatic("  by handle", "ldc #0; aload 0; invokevirtual java/lang/invoke/MethodHandle invoke (LC;)I; ireturn");
        interfaceCall("public and abstract", ACC_PUBLIC);
        interfaceCall("protected and abstract", ACC_PROTECTED);

        // The member is resolved before the classes that its descriptor names.
        constant("method with an absent parameter", new Handle(H_INVOKEVIRTUAL, "A", "m", "(LAbsent;)I", false));
        constant("field of an absent type", new Handle(H_GETSTATIC, "A", "f", "LAbsent;", false));
        constant("static handle on an instance method", new Handle(H_INVOKESTATIC, "A", "m", "()I", false));
        String damaged = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/Strinh;Ljava/lang/Class;)Ljava/lang/Object;";
        Handle bootstrap = new Handle(H_INVOKESTATIC, "java/lang/invoke/ConstantBootstraps", "nullConstant", damaged, false);
        constant("damaged bootstrap descriptor", new ConstantDynamic("c", "Ljava/lang/Object;", bootstrap));
        for (String name : new String[] {"Method", "Field"}) {
            membersOfTwoLoaders("public lookup", MethodHandles.publicLookup(), name);
            membersOfTwoLoaders("own lookup", MethodHandles.lookup(), name);
        }
    }
}
