import java.lang.instrument.*;
import java.lang.invoke.MethodHandles;
import java.security.ProtectionDomain;
import java.util.*;

class Subject0 { static String trail() { return "0........"; } }
class Subject1 { static String trail() { return "1........"; } }
class Mangled { static String trail() { return "trail"; } }
class Nameless {}
class Concealed {}
class NeededByTransformer {}

/** Two agents, each with both kinds of transformer. Each transformer leaves its letter in a string of the class. */
public class Main {
    static Instrumentation second;

    public static void premain(String options, Instrumentation given) {
        second = given;
    }

    record Marker(char letter) implements ClassFileTransformer {
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (!"Subject0".equals(name)) return null;
            bytes[new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1).indexOf("...")] = (byte) letter;
            return bytes;
        }
    }

    static class Spy implements ClassFileTransformer {
        final List<String> seen = Collections.synchronizedList(new ArrayList<>());

        public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if ("Mangled".equals(name)) return Arrays.copyOf(bytes, 20);
            if (name == null || name.startsWith("Need") || name.startsWith("Conc") || name.startsWith("Subj")
                    || name.equals("java/sql/Date") || name.equals("java/util/Stack")) {
                new NeededByTransformer();
                seen.add(String.join(" ", name, module.getName(), loader == null ? null : loader.getName(),
                        String.valueOf(old), String.valueOf(domain != null)));
            }
            return null;
        }
    }

    public static void main(String[] args) throws Exception {
        Instrumentation first = Agent.instrumentation;
        Marker removed = new Marker('A');
        second.addTransformer(new Marker('B'), true);
        first.addTransformer(removed, true);
        second.addTransformer(new Marker('b'));
        first.addTransformer(new Marker('a'));
        System.out.println("loaded " + Subject0.trail());
        first.retransformClasses(Subject0.class);
        System.out.println("retransformed " + Subject0.trail());
        first.removeTransformer(removed);
        second.retransformClasses(Subject0.class);
        System.out.println("one less " + Subject0.trail());
        Agent.redefine(Subject0.class, "Subject1");
        System.out.println("redefined " + Subject0.trail());
        System.out.println("the second may redefine: " + second.isRedefineClassesSupported());

        Spy spy = new Spy();
        first.addTransformer(spy, true);
        Class.forName("java.sql.Date");
        Class.forName("java.util.Stack");
        MethodHandles.lookup().defineHiddenClass(Agent.bytesOf("Concealed"), true);
        new ClassLoader("mine", null) {
            { byte[] bytes = Agent.bytesOf("Nameless"); defineClass(null, bytes, 0, bytes.length); }
        };
        first.retransformClasses(Stack.class, Subject0.class);
        spy.seen.forEach(System.out::println);
        try {
            Mangled.trail();
        } catch (ClassFormatError e) {
            System.out.println(e.getClass());
        }
    }
}
