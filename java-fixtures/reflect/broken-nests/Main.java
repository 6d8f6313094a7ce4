import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;

/** Classes whose attributes name an outer class or a nest host that is absent. */
public class Main extends Assembler {
    public static void main(String[] args) throws Exception {
        Gen member = cls("Absent$Member", OBJECT);
        member.w.visitInnerClass("Absent$Member", "Absent", "Member", PUBLIC_STATIC);
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(member.w.toByteArray(), false).lookupClass();
        try {
            System.out.println(hidden.isMemberClass());
        } catch (NoClassDefFoundError e) {
            System.out.println("a hidden class looks for its outer class: " + e.getMessage());
        }

        Gen orphan = cls("Orphan", OBJECT).method(ACC_PRIVATE | ACC_STATIC, "secret()V", 0, 0, "return");
        orphan.w.visitNestHost("Absent");
        Gen caller = cls("Caller", OBJECT).method(PUBLIC_STATIC, "run()V", 0, 0, "invokestatic Orphan secret ()V; return");
        try {
            new Loader(caller, orphan).loadClass("Caller").getMethod("run").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException e) {
            String message = e.getCause().getMessage();
            System.out.println(message.substring(message.indexOf("Nest host")));
        }
    }
}
