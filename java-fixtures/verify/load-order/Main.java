// A loader can see which classes the verifier needs, and in what order. Each subject has one method with work to do.
import java.io.IOException;
import java.util.*;

public class Main {
    interface Face {}
    static class Base { protected int guarded; }
    static class Left extends Base implements Face {}
    static class Right extends Base {}
    static class Trouble extends RuntimeException {}

    static class SameName { static Left run(Left left) { return left; } }
    static class ToObject { static Object run(Left left) { return left; } }
    static class ToInterface { static Face run(Left left) { return left; } }
    static class ToSuperclass { static Base run(Left left) { return left; } }
    static class ToArray { static Base[] run(Left[] lefts) { return lefts; } }
    static class ArrayToInterface { static Cloneable run(Left[] lefts) { return lefts; } }
    static class Null { static Left run() { return null; } }
    static class Cast { static Object run(Object any) { return any instanceof Right ? (Left) any : any; } }
    static class Merge { static Object run(boolean b, Left left, Right right) { Base base = b ? left : right; return base; } }
    static class Catch { static void run() { try { run(); } catch (Trouble e) { return; } } }
    static class Throw { static void run(Trouble trouble) { throw trouble; } }
    static class Receiver { static int run(Right right) { return right.guarded + ((Base) right).guarded; } }
    static class Protected extends Left { static int run(Base base) { return base.guarded; } }

    public static void main(String[] args) throws Exception {
        String subjects = "SameName ToObject ToInterface ToSuperclass ToArray ArrayToInterface Null Cast Merge Catch Throw Receiver Protected";
        for (int version : new int[] {61, 49}) {
            for (String subject : subjects.split(" ")) {
                List<String> loaded = new ArrayList<>();
                Class.forName("Main$" + subject, true, new ClassLoader(null) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        loaded.add(name.substring("Main$".length()));
                        try (var in = Main.class.getResourceAsStream(name + ".class")) {
                            byte[] bytes = in.readAllBytes();
                            bytes[7] = (byte) version;
                            return defineClass(name, bytes, 0, bytes.length);
                        } catch (IOException e) {
                            throw new ClassNotFoundException(name);
                        }
                    }
                });
                System.out.println("version " + version + ": " + loaded);
            }
        }
    }
}
