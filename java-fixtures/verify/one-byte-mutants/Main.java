// Changes one byte of a class from the jars on the class path, defines and links it, and prints the verdict.
// Arguments: the first seed and the number of mutants. Two VMs should print the same.
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.zip.*;

public class Main {
    static final Map<String, ZipFile> HOMES = new TreeMap<>();
    static final Map<String, byte[]> ORIGINALS = new HashMap<>();

    public static void main(String[] args) throws IOException {
        for (String path : System.getProperty("java.class.path").split(":")) {
            if (!path.endsWith(".jar")) continue;
            ZipFile jar = new ZipFile(path);
            jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class") && !name.contains("-"))
                    .forEach(name -> HOMES.put(name.substring(0, name.length() - 6).replace('/', '.'), jar));
        }
        List<String> names = new ArrayList<>(HOMES.keySet());
        int first = Integer.parseInt(args[0]), count = Integer.parseInt(args[1]);
        for (int seed = first; seed < first + count; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            String name;
            byte[] bytes;
            do {
                name = names.get(random.nextInt(names.size()));
                bytes = original(name).clone();
                // A quarter are relabelled as Java 5, so that their types are inferred.
                if (seed % 4 == 0 && !new String(bytes, StandardCharsets.ISO_8859_1).contains("Bootstrap")) bytes[7] = 49;
            } while (!verdict(name, bytes).equals("linked"));
            // Most of a class file is names, so half of the changes keep clear of the constant pool.
            int offset = random.nextInt(random.nextBoolean() ? 0 : endOfPool(bytes), bytes.length);
            bytes[offset] ^= random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(1, 256);
            System.out.println(seed + " " + name + " " + offset + " " + (bytes[offset] & 255) + ": " + verdict(name, bytes));
        }
    }

    static byte[] original(String name) {
        return ORIGINALS.computeIfAbsent(name, key -> {
            ZipFile jar = HOMES.get(name);
            try (var in = jar.getInputStream(jar.getEntry(name.replace('.', '/') + ".class"))) {
                return in.readAllBytes();
            } catch (IOException e) {
                throw new java.io.UncheckedIOException(e);
            }
        });
    }

    static int endOfPool(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int offset = 10;
        for (int index = 1; index < in.getChar(8); index++) {
            if (bytes[offset] == 5 || bytes[offset] == 6) index++;
            offset += switch (bytes[offset]) {
                case 1 -> 3 + in.getChar(offset + 1);
                case 7, 8, 16 -> 3;
                case 15 -> 4;
                case 5, 6 -> 9;
                default -> 5;
            };
        }
        return offset;
    }

    static String verdict(String subject, byte[] subjectBytes) {
        ClassLoader loader = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (!HOMES.containsKey(name)) throw new ClassNotFoundException(name);
                byte[] bytes = name.equals(subject) ? subjectBytes : original(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
        };
        try {
            // Reflection links a class without initializing it.
            loader.loadClass(subject).getConstructors();
            return "linked";
        } catch (LinkageError | ClassNotFoundException | SecurityException e) {
            if (Boolean.getBoolean("messages")) return e.toString().replace('\n', ' ');
            return e.getClass().getSimpleName();
        }
    }
}
