import java.io.File;
import java.nio.charset.Charset;
import java.util.*;
import java.util.function.Consumer;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's library finds in dumps of {@link Main}. The arguments are a question and the files. */
public class Report {
    static Heap heap;

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < args.length; i++) {
            heap = HeapFactory.createHeap(new File(args[i]));
            switch (args[0]) {
                case "facts" -> facts();
                case "garbage" -> System.out.println(count("Main$Garbage") + " " + count("Main$Parcel"));
                case "flaws" -> System.out.println(count("Main$Parcel") + " parcels, dangling " + dangling());
                case "unreachable" -> System.out.println(unreachable());
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    static void facts() {
        for (String name : List.of("Main$Parcel", "Main$Garbage", "Main$Weakly", "Guest")) {
            System.out.println(name + " " + count(name));
        }
        Instance sample = only("Main$Sample");
        var fields = new TreeSet<String>();
        for (FieldValue value : sample.getFieldValues()) fields.add(describe(value));
        for (FieldValue value : sample.getStaticFieldValues()) {
            if (!value.getField().getName().startsWith("<")) fields.add("static " + describe(value));
        }
        fields.forEach(System.out::println);
        for (Instance array : ((ObjectArrayInstance) sample.getValueOfField("arrays")).getValues()) {
            System.out.println(array.getJavaClass().getName() + " " + ((PrimitiveArrayInstance) array).getValues());
        }
        List<String> numbers = ((PrimitiveArrayInstance) sample.getValueOfField("numbers")).getValues();
        System.out.println("numbers " + numbers.size() + " " + numbers.stream().mapToLong(Long::parseLong).sum());
        List<Instance> slots = ((ObjectArrayInstance) sample.getValueOfField("slots")).getValues();
        System.out.println("slots " + slots.size() + " " + slots.indexOf(sample));

        System.out.println("loader " + heap.getJavaClassByName("Guest").getClassLoader().getJavaClass().getName());
        System.out.println("superclass " + sample.getJavaClass().getSuperClass().getName());
        System.out.println("path " + pathToMain(heap.getJavaClassByName("Main$Parcel").getInstances().get(0)));
        System.out.println("luggage " + label(only("Main$Luggage").getNearestGCRootPointer()));
        System.out.println("retained " + (sample.getRetainedSize() > 8 * 300_000));

        var root = (JavaFrameGCRoot) heap.getGCRoots(only("Main$Local")).iterator().next();
        StackTraceElement[] stack = root.getThreadGCRoot().getStackTrace();
        System.out.println("local of " + text(root.getThreadGCRoot().getInstance().getValueOfField("name")));
        System.out.println("in " + stack[root.getFrameNumber()] + " under " + stack[0]);
    }

    static int count(String name) {
        JavaClass type = heap.getJavaClassByName(name);
        return type == null ? 0 : type.getInstancesCount();
    }

    static Instance only(String name) {
        return heap.getJavaClassByName(name).getInstances().get(0);
    }

    static String describe(FieldValue value) {
        String shown = value.getValue();
        if (value instanceof ObjectFieldValue field) {
            Instance held = field.getInstance();
            shown = held == null ? "null" : label(held).equals("java.lang.String") ? text(held) : label(held);
        }
        return value.getField().getDeclaringClass().getName() + "." + value.getField().getName() + " = " + shown;
    }

    static String text(Object string) {
        List<String> values = ((PrimitiveArrayInstance) ((Instance) string).getValueOfField("value")).getValues();
        byte[] bytes = new byte[values.size()];
        for (int i = 0; i < bytes.length; i++) bytes[i] = Byte.parseByte(values.get(i));
        boolean isWide = ((Instance) string).getValueOfField("coder").equals((byte) 1);
        return new String(bytes, Charset.forName(isWide ? "UTF-16LE" : "ISO-8859-1"));
    }

    static String label(Instance object) {
        JavaClass mirrored = heap.getJavaClassByID(object.getInstanceId());
        return mirrored == null ? object.getJavaClass().getName() : "class " + mirrored.getName();
    }

    static List<String> pathToMain(Instance object) {
        List<String> path = new ArrayList<>();
        // A root is its own nearest pointer.
        for (; !path.contains("class Main") && path.size() < 9; object = object.getNearestGCRootPointer()) {
            path.add(label(object));
        }
        return path;
    }

    /** The holders of ids that name nothing in the dump. */
    static TreeSet<String> dangling() {
        var holders = new TreeSet<String>();
        for (GCRoot root : heap.getGCRoots()) {
            if (root.getInstance() == null) holders.add(root.getKind());
            if (root instanceof ThreadObjectGCRoot thread) thread.getStackTrace();
        }
        for (JavaClass type : heap.getAllClasses()) {
            List<FieldValue> values = new ArrayList<>(type.getStaticFieldValues());
            for (Instance object : type.getInstances()) {
                if (!type.isArray()) values.addAll(object.getFieldValues());
            }
            for (FieldValue value : values) {
                if (value instanceof ObjectFieldValue field && field.getInstance() == null && !field.getValue().equals("0")) {
                    holders.add(type.getName() + "." + field.getField().getName());
                }
            }
        }
        return holders;
    }

    /** The classes of the objects to which no reference of any strength leads from a root. */
    static TreeSet<String> unreachable() {
        var reached = new HashSet<Long>();
        var pending = new ArrayDeque<Instance>();
        Consumer<Instance> reach = object -> {
            if (object != null && reached.add(object.getInstanceId())) pending.add(object);
        };
        for (GCRoot root : heap.getGCRoots()) reach.accept(root.getInstance());
        for (Instance object; (object = pending.poll()) != null; ) {
            JavaClass mirrored = heap.getJavaClassByID(object.getInstanceId());
            reach.accept(heap.getInstanceByID(object.getJavaClass().getJavaClassId()));
            if (object instanceof ObjectArrayInstance array) array.getValues().forEach(reach);
            for (FieldValue value : mirrored == null ? object.getFieldValues() : mirrored.getStaticFieldValues()) {
                if (value instanceof ObjectFieldValue field) reach.accept(field.getInstance());
            }
        }
        var classes = new TreeSet<String>();
        for (var all = heap.getAllInstancesIterator(); all.hasNext(); ) {
            Instance object = all.next();
            if (!reached.contains(object.getInstanceId())) classes.add(label(object));
        }
        return classes;
    }
}
