import java.io.*;
import java.nio.file.*;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Eclipse's compiler, on generated sources. */
public class Main {
    static final String SOURCE = """
        class Shelf#<T extends Comparable<T>> implements Iterable<T> {
            enum State { OPEN, FULL }
            private final List<T> items = new ArrayList<>();
            private final Map<String, int[]> counts = new TreeMap<>();
            public Iterator<T> iterator() { return items.iterator(); }
            State add(T item, Predicate<? super T> wanted) {
                try { if (wanted.test(item)) items.add(item); } finally { counts.computeIfAbsent("n" + item, k -> new int[1])[0]++; }
                return items.size() > # ? State.FULL : State.OPEN;
            }
            long weigh(Shelf#<String> other) {
                long sum = 0;
                for (String name : other) switch (other.add(name, String::isEmpty)) { case OPEN: sum += name.length() << 2; default: sum ^= #; }
                return sum + items.stream().sorted().mapToInt(Object::hashCode).filter(h -> h % 3 == 0).sum();
            }
        }
        """;

    public static void main(String[] args) throws IOException {
        StringBuilder all = new StringBuilder("import java.util.*;\nimport java.util.function.*;\n");
        for (int i = 0; i < 250; i++) all.append(SOURCE.replace("#", "" + i));
        Path file = Files.writeString(Files.createTempFile("Shelves", ".java"), all);
        PrintWriter out = new PrintWriter(System.out, true);
        String[] options = {"-11", "-nowarn", "-proc:none", "-d", "none", file.toString()};
        System.out.println(BatchCompiler.compile(options, out, out, null));
        Files.delete(file);
    }
}
