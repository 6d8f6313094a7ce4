import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.spi.ToolProvider;

/** Runs javac once for each line of input, a list of tab-separated arguments. One warm JVM is many times quicker. */
public class BatchCompiler {
    public static void main(String[] args) {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
        boolean compiled = lines.parallelStream().allMatch(line -> javac.run(System.out, System.err, line.split("\t")) == 0);
        System.exit(compiled ? 0 : 1);
    }
}
