import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What reflection reads from a class file's attributes. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value() default "caf\u00e9\0";
        long big() default 1L << 40;
        double[] parts() default {0.5, -1};
        float ratio() default 2;
        Class<?> type() default int[].class;
        ElementType where() default ElementType.FIELD;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use {}

    sealed interface Shape permits Point, Empty {}
    record Point(@Tag("x") int x, List<@Use String> names) implements @Use Shape {}
    private static final class Empty implements Shape {}

    @Tag("field") static Map<@Use String, ? extends Number> field;

    static <T extends Comparable<T>> @Use T method(@Tag("parameter") final T first, int... rest) throws java.io.IOException {
        return first;
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Object anonymous = new Object() {};
        for (Class<?> type : List.of(Shape.class, Point.class, Empty[].class, Local.class, anonymous.getClass(), void.class)) {
            print(type.getName(), type.getSimpleName(), Modifier.toString(type.getModifiers()), type.getSuperclass(),
                type.getDeclaringClass(), type.getEnclosingMethod(), type.getNestHost(), type.isRecord(),
                Arrays.toString(type.getPermittedSubclasses()), Arrays.toString(type.getInterfaces()));
        }
        print(sorted(Main.class.getDeclaredClasses()), sorted(Point.class.getNestMembers()));
        for (RecordComponent component : Point.class.getRecordComponents()) {
            print(component.getName(), component.getAccessor(), component.getAnnotatedType(), component.getAnnotations().length);
        }
        print(Arrays.toString(Point.class.getDeclaredConstructors()[0].getParameters()), Point.class.getAnnotatedInterfaces()[0]);

        Field field = Main.class.getDeclaredField("field");
        Tag tag = field.getAnnotation(Tag.class);
        print(field.getAnnotatedType(), tag.value(), tag.big(), Arrays.toString(tag.parts()), tag.ratio(), tag.type(), tag.where());
        print(Arrays.toString(((String) Tag.class.getMethod("value").getDefaultValue()).chars().toArray()));

        Method method = Main.class.getDeclaredMethod("method", Comparable.class, int[].class);
        print(method.toGenericString(), method.getAnnotatedReturnType(), ((Tag) method.getParameterAnnotations()[0][0]).value());

        for (String name : List.of("java/lang/String", "[[Ljava.lang.String;", "[Lmissing.Type;", "int", "[V", "")) {
            try {
                print(Class.forName(name, false, null));
            } catch (ClassNotFoundException e) {
                print(e);
            }
        }
    }

    static List<String> sorted(Class<?>[] classes) {
        return Arrays.stream(classes).map(Class::getName).sorted().toList();
    }

    static void print(Object... parts) {
        // JDK 17 prints a nested annotation with its binary name.
        System.out.println(Arrays.toString(parts).replace("Main$Use", "Main.Use"));
    }
}
