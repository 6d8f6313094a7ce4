import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.*;
import java.util.stream.*;

/**
 * The least that a program does with each of some libraries. What a probe runs is forecast for every program that
 * starts to use that library, so a probe leaves out whatever many of those would not do.
 */
class Probes {
    static class Boot {
        public static void main(String[] args) {
            System.out.println("text");
        }
    }

    /** The probes whose names start so are run from a jar. */
    static class Jar {
        public static void main(String[] args) {}
    }

    static class JarResource {
        public static void main(String[] args) throws IOException {
            try (InputStream in = JarResource.class.getResource("Probes.class").openStream()) {
                in.read();
            }
        }
    }

    static class Reflection {
        public Reflection() {}

        public void run() {}

        public static void main(String[] args) throws ReflectiveOperationException {
            Reflection.class.getMethod("run").invoke(Reflection.class.getConstructor().newInstance());
        }
    }

    static class Regex {
        public static void main(String[] args) {
            Matcher matcher = Pattern.compile("(\\d+)?[a-z]*x").matcher("12ax");
            if (matcher.find()) matcher.group(1);
        }
    }

    static class FileSystem {
        public static void main(String[] args) throws IOException {
            Files.readAttributes(Path.of(".").resolve("."), java.nio.file.attribute.BasicFileAttributes.class);
        }
    }

    static class Channel {
        public static void main(String[] args) throws IOException {
            Files.readAllBytes(Path.of(System.getProperty("java.home"), "release"));
        }
    }

    static class PlatformClass {
        public static void main(String[] args) throws ClassNotFoundException {
            Class.forName("java.sql.Wrapper");
        }
    }

    static class Stream {
        public static void main(String[] args) {
            Arrays.asList(1, 2).stream().filter(n -> n > 1).map(n -> n + 1).collect(Collectors.toList());
        }
    }

    static class Services {
        public static void main(String[] args) {
            ServiceLoader.load(Runnable.class).iterator().hasNext();
        }
    }

    static class Handles {
        static Object same(Object object) {
            return object;
        }

        public static void main(String[] args) throws Throwable {
            MethodHandle same = MethodHandles.lookup().findStatic(Handles.class, "same", MethodType.genericMethodType(1));
            Object result = same.bindTo("").invokeExact();
        }
    }

    static class Bundle {
        public static void main(String[] args) {
            try {
                ResourceBundle.getBundle("absent");
            } catch (MissingResourceException expected) {
                // Most of the search is the same for one that is there.
            }
        }
    }

    static class Locales {
        public static void main(String[] args) {
            DecimalFormatSymbols.getInstance(Locale.US);
        }
    }

    static class Format {
        public static void main(String[] args) {
            String.format("a %s", "b");
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {}

    @Mark
    static class Annotations {
        public static void main(String[] args) {
            Annotations.class.getAnnotation(Mark.class);
        }
    }

    static class Pool {
        public static void main(String[] args) throws Exception {
            ExecutorService pool = Executors.newCachedThreadPool();
            pool.submit(new Thread()).get();
            pool.shutdown();
        }
    }

    static class Providers {
        public static void main(String[] args) throws NoSuchAlgorithmException {
            MessageDigest.getInstance("SHA-1").digest();
        }
    }

    static class Zone {
        public static void main(String[] args) {
            TimeZone.getDefault();
        }
    }

    static class Dates {
        public static void main(String[] args) {
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.of(2000, 1, 1, 0, 0));
        }
    }

    static class Child {
        public static void main(String[] args) throws Exception {
            new ProcessBuilder("true").start().waitFor();
        }
    }

    static class Numbers {
        public static void main(String[] args) {
            new DecimalFormat("0").format(1);
        }
    }

    static class OldDates {
        public static void main(String[] args) {
            new SimpleDateFormat("yyyy-MM-dd").format(new Date(0));
        }
    }

    static class Randomness {
        public static void main(String[] args) {
            new SecureRandom().nextLong();
        }
    }

    static class Serialization {
        public static void main(String[] args) throws IOException {
            new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new ArrayList<>());
        }
    }

    static class Address {
        public static void main(String[] args) {
            java.net.InetAddress.getLoopbackAddress();
        }
    }

    static class Sockets {
        public static void main(String[] args) throws IOException {
            java.nio.channels.SocketChannel.open().close();
        }
    }

    static class Logging {
        public static void main(String[] args) {
            java.util.logging.Logger.getLogger("probe").fine("unseen");
        }
    }

    static class Xml {
        public static void main(String[] args) throws Exception {
            var parser = javax.xml.parsers.SAXParserFactory.newInstance().newSAXParser();
            byte[] document = "<?xml version='1.0'?><a b='c'><d>text</d></a>".getBytes();
            parser.parse(new ByteArrayInputStream(document), new org.xml.sax.helpers.DefaultHandler());
        }
    }

    static class Management {
        public static void main(String[] args) {
            java.lang.management.ManagementFactory.getPlatformMBeanServer();
        }
    }
}
