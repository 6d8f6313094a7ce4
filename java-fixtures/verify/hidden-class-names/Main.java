// A hidden class is not the class that its name stands for, so neither may pass for the other.
import java.lang.invoke.MethodHandles;

public class Main {
    static class KeepsToItself { int value; int read() { return value + new KeepsToItself().value; } }
    static class LeaksItself { LeaksItself self() { return this; } }
    static class ReadsItsNamesake { long value; static long read(ReadsItsNamesake other) { return other.value; } }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"KeepsToItself", "LeaksItself", "ReadsItsNamesake"}) {
            try (var in = Main.class.getResourceAsStream("Main$" + name + ".class")) {
                MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true);
                System.out.println(name + ": defined");
            } catch (LinkageError e) {
                System.out.println(name + ": " + e.getClass().getSimpleName());
            }
        }
    }
}
