import java.net.URI;
import java.nio.file.*;
import org.objectweb.asm.*;
import org.objectweb.asm.tree.*;
import org.objectweb.asm.tree.analysis.*;

/** Reading, analysing and writing class files: visitors and data flow. */
public class Main {
    public static void main(String[] args) throws Exception {
        long total = 0;
        try (var files = Files.list(Path.of(URI.create("jrt:/java.base/java/util")))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().limit(350).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[7] = 55; // The library refuses a version that it doesn't know.
                ClassNode node = new ClassNode();
                new ClassReader(bytes).accept(node, 0);
                for (MethodNode method : node.methods)
                    total += new Analyzer<>(new SourceInterpreter()).analyze(node.name, method).length;
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                node.accept(writer);
                total += writer.toByteArray().length;
            }
        }
        System.out.println(total);
    }
}
