import static org.objectweb.asm.Opcodes.*;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import sun.misc.Unsafe;

/** Unsafe.defineAnonymousClass: a class with its host's access, no name to be found by, and a patched constant pool. */
public class Main extends Assembler {
    static Unsafe unsafe;
    private static int secret = 42;

    private String whisper() {
        return "private";
    }

    static Gen returning(String code, Object... constants) {
        return cls("Guest", OBJECT).method(PUBLIC_STATIC, "run()Ljava/lang/Object;", 4, 0, code + "; areturn", constants);
    }

    static Class<?> define(Gen guest, int index, Object patch) {
        Object[] patches = patch == null ? null : new Object[index + 1];
        if (patch != null) patches[index] = patch;
        return unsafe.defineAnonymousClass(Main.class, guest.w.toByteArray(), patches);
    }

    static Object run(Class<?> guest) throws Exception {
        return guest.getMethod("run").invoke(null);
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);

        Class<?> plain = define(returning("getstatic Main secret I; invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer;"), 0, null);
        System.out.println(run(plain) + " " + plain.getName().startsWith("Guest/") + " " + (plain.getClassLoader() == Main.class.getClassLoader()));
        try {
            Class.forName("Guest");
        } catch (ClassNotFoundException e) {
            System.out.println("not found by name");
        }
        System.out.println(run(define(returning("new Main; dup; invokespecial Main <init> ()V; invokespecial Main whisper ()Ljava/lang/String;"), 0, null)));

        Object live = new int[1];
        Gen text = returning("ldc placeholder");
        System.out.println("object for a string: " + (run(define(text, text.w.newConst("placeholder"), live)) == live));
        System.out.println("text: " + run(define(text, text.w.newUTF8("placeholder"), "r\u00e9plac\u00e9")));
        Gen numbers = returning("ldc #0; ldc #1; i2l; ladd; invokestatic java/lang/Long valueOf (J)Ljava/lang/Long;", 1L << 40, 100_000);
        System.out.println("long: " + run(define(numbers, numbers.w.newConst(1L << 40), -1L << 33)));
        System.out.println("int: " + run(define(numbers, numbers.w.newConst(100_000), -7)));
        Gen type = returning("ldc #0", org.objectweb.asm.Type.getObjectType("Placeholder"));
        System.out.println("class: " + (run(define(type, type.w.newClass("Placeholder"), plain)) == plain));

        try {
            run(define(returning("aconst_null; arraylength; pop; aconst_null"), 0, null));
        } catch (InvocationTargetException e) {
            System.out.println("in the trace: " + e.getCause().getStackTrace()[0].getMethodName());
        }
        try {
            define(numbers, numbers.w.newConst(100_000), "no number");
        } catch (ClassFormatError e) {
            System.out.println("a patch must suit its entry");
        }
        try {
            unsafe.defineAnonymousClass(Main.class, new byte[20], null);
        } catch (ClassFormatError e) {
            System.out.println("the format is checked");
        }

        WeakReference<Class<?>> unused = new WeakReference<>(define(returning("aconst_null"), 0, null));
        for (int i = 0; i < 5 && unused.get() != null; i++) System.gc();
        System.out.println("unloaded: " + (unused.get() == null));
    }
}
