import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

@Retention(RetentionPolicy.RUNTIME) @interface Inner { long value(); }

@Retention(RetentionPolicy.RUNTIME) @Inherited
@interface Note { String value(); Thread.State state() default Thread.State.NEW; Inner[] inner() default {}; }

@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Typed { double value(); }

@Note("old class")
class Noted0 {
    @Note("old field") public List<@Typed(0.5) String> field;

    @Note(value = "old method", inner = @Inner(1)) public @Typed(1.5) String method(@Note("old parameter") int number) { return ""; }

    public void other() {}
}

@Note(value = "new class", state = Thread.State.BLOCKED)
class Noted1 {
    @Note(value = "new field", inner = { @Inner(2), @Inner(3) }) public List<@Typed(2.5) String> field;

    @Note("now noted") public void other() throws java.io.IOException { System.out.println("more constants " + 1e9); }

    @Note("new method") public @Typed(3.5) String method(@Note("new parameter") int number) { return "called"; }
}

class Heir extends Noted0 {}

public class Main {
    static String text(Note note) {
        return note == null ? "none" : note.value() + " " + note.state() + " " + Arrays.stream(note.inner()).map(Inner::value).toList();
    }

    static void show() throws Exception {
        Field field = Heir.class.getField("field");
        Method method = Heir.class.getMethod("method", int.class), other = Heir.class.getMethod("other");
        for (AnnotatedElement element : List.of(Noted0.class, Heir.class, field, method, method.getParameters()[0], other)) {
            System.out.println(text(element.getAnnotation(Note.class)));
        }
        AnnotatedType argument = ((AnnotatedParameterizedType) field.getAnnotatedType()).getAnnotatedActualTypeArguments()[0];
        System.out.println(field.getGenericType() + " " + argument.getAnnotation(Typed.class).value() + " "
                + method.getAnnotatedReturnType().getAnnotation(Typed.class).value() + " " + List.of(other.getExceptionTypes()));
    }

    public static void main(String[] args) throws Exception {
        // Its annotations are first read when the class has another pool.
        Method early = Noted0.class.getDeclaredMethod("method", int.class);
        Agent.redefine(Noted0.class, "Noted1");
        System.out.println(text(early.getAnnotation(Note.class)) + ", " + early.invoke(new Heir(), 1));
        Method between = Noted0.class.getDeclaredMethod("other");
        Agent.redefine(Noted0.class, "Noted0");
        System.out.println(text(between.getAnnotation(Note.class)));
        show();
        Agent.redefine(Noted0.class, "Noted1");
        show();
    }
}
