import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;

/** The messages of the exceptions that the VM throws, which HotSpot has reworded over the years. */
public class Main extends Assembler {
    interface Action { void run() throws Throwable; }

    static void print(String label, Action action) {
        try {
            action.run();
            System.out.println(label + ": nothing");
        } catch (Throwable thrown) {
            Throwable shown = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            System.out.println(label + ": " + shown.toString().replaceAll("@[0-9a-fx]+", "@"));
        }
    }

    /** Runs `code` in a class beside the others. */
    static void link(String label, String code, Gen... others) {
        Gen caller = cls("p/T", OBJECT).method(PUBLIC_STATIC, "run()V", 4, 0, code + "; return");
        Loader loader = new Loader(others);
        loader.files.put("p.T", caller.w.toByteArray());
        print(label, () -> loader.loadClass("p.T").getMethod("run").invoke(null));
    }

    static Gen face(String name) {
        return new Gen(VERSION, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT);
    }

    static Gen plain() {
        return cls("q/A", OBJECT).init(OBJECT);
    }

    static final String NEW_A = "new q/A; dup; invokespecial q/A <init> ()V; ";

    static class Failing {
        static int value = Integer.parseInt("x");
    }

    public static void main(String[] args) {
        int[] three = new int[3];
        Object text = "text", numbers = three;
        print("index", () -> three[5]++);
        print("negative index", () -> three[-1] = 0);
        print("negative size", () -> new int[three.length - 5].clone());
        print("reflective size", () -> Array.newInstance(int.class, -4));
        print("not primitive", () -> Array.getInt(new Integer[1], 0));
        print("cast", () -> ((Integer) text).intValue());
        print("array cast", () -> ((String[]) numbers).clone());
        print("cast to own class", () -> ((Main) text).hashCode());
        print("store", () -> ((Object[]) new Integer[1])[0] = text);
        print("copy range", () -> System.arraycopy(three, 2, three, 0, 2));
        print("copy type", () -> System.arraycopy(three, 0, new long[3], 0, 1));
        print("not owner", text::notify);
        print("division", () -> three[0] /= three[1]);
        print("first use", () -> Failing.value++);
        print("second use", () -> Failing.value++);
        try {
            Failing.value++;
        } catch (NoClassDefFoundError e) {
            System.out.println("it has a cause: " + (e.getCause() != null));
        }

        link("no class", "new q/Gone; pop");
        link("no method", "iconst_0; aconst_null; invokestatic q/A f (I[Ljava/lang/String;)Lq/A;\npop", plain());
        link("no constructor", "new q/A; iconst_0; invokespecial q/A <init> (I)V", plain());
        link("inherited constructor", "new q/B; invokespecial q/B <init> ()V", plain(), cls("q/B", "q/A"));
        link("no field", "getstatic q/A x I; pop", plain());
        link("private method", "invokestatic q/A f ()V", plain().method(ACC_PRIVATE | ACC_STATIC, "f()V", 0, 0, "return"));
        link("protected method", "invokestatic q/A f ()V", plain().method(ACC_PROTECTED | ACC_STATIC, "f()V", 0, 0, "return"));
        link("package method", "invokestatic q/A f ()V", plain().method(ACC_STATIC, "f()V", 0, 0, "return"));
        link("private field", "getstatic q/A x I; pop", plain().field(ACC_PRIVATE | ACC_STATIC, "x", "I"));
        link("package field", "getstatic q/A x I; pop", plain().field(ACC_STATIC, "x", "I"));
        link("protected field", "getstatic q/A x I; pop", plain().field(ACC_PROTECTED | ACC_STATIC, "x", "I"));
        link("final field", "iconst_0; putstatic q/A x I", plain().field(PUBLIC_STATIC | ACC_FINAL, "x", "I"));
        link("package class", "new q/A; pop", new Gen(VERSION, ACC_SUPER, "q/A", OBJECT));
        link("package superclass", "new p/B; pop", new Gen(VERSION, ACC_SUPER, "q/A", OBJECT), cls("p/B", "q/A"));
        link("package superinterface", "new p/B; pop", new Gen(VERSION, ACC_INTERFACE | ACC_ABSTRACT, "q/I", OBJECT), cls("p/B", OBJECT, "q/I"));
        link("not static", "invokestatic q/A f ()V", plain().method(ACC_PUBLIC, "f()V", 0, 1, "return"));
        link("static", NEW_A + "invokevirtual q/A f ()V", plain().method(PUBLIC_STATIC, "f()V", 0, 0, "return"));
        link("field not static", "getstatic q/A x I; pop", plain().field(ACC_PUBLIC, "x", "I"));
        link("class for interface", "aconst_null; invokeinterface q/A f ()V", plain());
        link("interface for class", "aconst_null; invokevirtual q/I f ()V", face("q/I"));
        link("extends interface", "new q/B; pop", face("q/I"), cls("q/B", "q/I"));
        link("implements class", "new q/B; pop", plain(), cls("q/B", OBJECT, "q/A"));
        link("final class", "new q/B; pop", new Gen(VERSION, ACC_PUBLIC | ACC_FINAL, "q/A", OBJECT), cls("q/B", "q/A"));
        link("final method", "new q/B; pop", plain().method(ACC_PUBLIC | ACC_FINAL, "f()V", 0, 1, "return"),
            cls("q/B", "q/A").method(ACC_PUBLIC, "f()V", 0, 1, "return"));
        link("abstract class", "new q/I; pop", face("q/I"));
        link("not implemented", NEW_A + "invokeinterface q/I f ()V", plain(), face("q/I").method(ACC_PUBLIC | ACC_ABSTRACT, "f()V", 0, 0, null));
        link("abstract in interface", NEW_A + "iconst_0; invokeinterface q/I f (I)J; pop2", cls("q/A", OBJECT, "q/I").init(OBJECT),
            face("q/I").method(ACC_PUBLIC | ACC_ABSTRACT, "f(I)J", 0, 0, null));
        link("abstract in class", NEW_A + "invokevirtual q/S f ()V", cls("q/A", "q/S").init("q/S"),
            new Gen(VERSION, ACC_PUBLIC | ACC_ABSTRACT, "q/S", OBJECT).init(OBJECT).method(ACC_PUBLIC | ACC_ABSTRACT, "f()V", 0, 0, null));
        link("no native", "iconst_0; invokestatic q/A f (I)V", plain().method(PUBLIC_STATIC | ACC_NATIVE, "f(I)V", 0, 0, null));
        link("circle", "new q/A; pop", cls("q/A", "q/B"), cls("q/B", "q/A"));
        link("too new", "new q/A; pop", new Gen(99, ACC_PUBLIC, "q/A", OBJECT));

        byte[] bytes = plain().w.toByteArray();
        print("twice", () -> new Loader() {{ for (int i = 0; i < 2; i++) defineClass("q.A", bytes, 0, bytes.length); }});
    }
}
