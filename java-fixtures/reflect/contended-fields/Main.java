import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Field;
import org.objectweb.asm.*;
import sun.misc.Unsafe;

/** Padding keeps contended fields off each other's cache lines, and the collector still finds their references. */
public class Main extends Assembler {
    static final String CONTENDED = "Ljdk/internal/vm/annotation/Contended;";

    static void contended(Gen owner, String name, String descriptor, String group) {
        AnnotationVisitor annotation = owner.w.visitField(ACC_PUBLIC, name, descriptor, null, null).visitAnnotation(CONTENDED, true);
        if (group != null) annotation.visit("value", group);
        annotation.visitEnd();
    }

    static Loader classes() {
        Gen fields = cls("Fields", OBJECT).init(OBJECT).field(ACC_PUBLIC, "plain", "I");
        contended(fields, "alone", "J", null);
        contended(fields, "also", "Ljava/lang/Object;", null);
        contended(fields, "left", "I", "pair");
        contended(fields, "right", "Ljava/lang/Object;", "pair");
        contended(fields, "blank", "I", "");
        contended(fields, "blankToo", "I", "");
        Gen whole = cls("Whole", OBJECT).field(0, "first", "I").field(0, "second", "I");
        whole.w.visitAnnotation(CONTENDED, true).visitEnd();
        return new Loader(fields, whole, cls("Heir", "Fields").init("Fields").field(0, "later", "I"));
    }

    static Unsafe unsafe;

    @SuppressWarnings("removal")
    static long offset(Class<?> type, String name) throws Exception {
        return unsafe.objectFieldOffset(type.getDeclaredField(name));
    }

    static void compare(String label, long one, long other) {
        System.out.println(label + (Math.abs(one - other) >= 128 ? ": apart" : ": together"));
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);

        Loader loader = classes();
        Class<?> fields = loader.loadClass("Fields"), heir = loader.loadClass("Heir"), whole = loader.loadClass("Whole");
        String[] names = {"plain", "alone", "also", "left", "right"};
        for (int i = 0; i < names.length; i++) {
            for (int j = 0; j < i; j++) compare(names[j] + ", " + names[i], offset(fields, names[j]), offset(fields, names[i]));
            if (i > 0) compare(names[i] + ", a subclass's", offset(fields, names[i]), offset(heir, "later"));
        }
        compare("two groups without a name", offset(fields, "blank"), offset(fields, "blankToo"));
        compare("header, first", 0, offset(whole, "first"));
        compare("first, second", offset(whole, "first"), offset(whole, "second"));
        compare("header, a LongAdder's cell", 0, offset(Class.forName("java.util.concurrent.atomic.Striped64$Cell"), "value"));

        Object object = heir.getConstructor().newInstance();
        Field also = heir.getField("also"), right = heir.getField("right");
        also.set(object, new StringBuilder("also"));
        right.set(object, new StringBuilder("right"));
        System.gc();
        System.out.println(also.get(object) + " " + right.get(object));
    }
}
