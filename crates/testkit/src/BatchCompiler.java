import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Runs javac once for each line of input, a list of tab-separated arguments. One warm JVM is many times quicker. */
public class BatchCompiler {
    public static void main(String[] args) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        List<String> lines = input.lines().collect(Collectors.toList());
        boolean compiled = lines.parallelStream().allMatch(line -> javac.run(null, null, null, line.split("\t")) == 0);
        System.exit(compiled ? 0 : 1);
    }
}
