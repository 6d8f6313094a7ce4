import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;

/** Compiles generated classes that use generics, lambdas and streams. */
public class Main {
    static final int UNITS = 300;

    /** Its parameters are its own number and that of a unit that it uses. */
    static final String UNIT = """
        import java.util.*;
        import java.util.stream.*;
        public class Unit%1$d<T extends Comparable<T>> implements Iterable<T> {
            record Row(String key, int size) {}
            private final List<T> items = new ArrayList<>();
            public Iterator<T> iterator() { return items.iterator(); }
            Map<String, List<Row>> group(Unit%2$d<String> other) {
                return StreamSupport.stream(other.spliterator(), false)
                    .map(s -> new Row(s, s.length() + %1$d))
                    .sorted(Comparator.comparing(Row::key).thenComparingInt(Row::size))
                    .collect(Collectors.groupingBy(Row::key));
            }
            int score(Object o, int[] weights) {
                int sum = 0;
                for (int i = 0; i < weights.length; i++) {
                    try {
                        sum += switch (i %% 3) {
                            case 0 -> weights[i];
                            case 1 -> o instanceof String s ? s.length() : -1;
                            default -> ("n" + sum).hashCode();
                        };
                    } finally {
                        sum ^= %1$d;
                    }
                }
                return sum;
            }
        }
        """;

    public static void main(String[] args) throws Exception {
        List<String> line = new ArrayList<>(List.of("-proc:none", "-d", "out"));
        for (int i = 0; i < UNITS; i++) {
            Path source = Files.writeString(Path.of("Unit" + i + ".java"), UNIT.formatted(i, (i * 7 + 1) % UNITS));
            line.add(source.toString());
        }
        System.out.println(ToolProvider.getSystemJavaCompiler().run(null, null, null, line.toArray(String[]::new)));
        try (var made = Files.list(Path.of("out"))) {
            System.out.println(made.count());
        }
    }
}
