// Nested record patterns in switch and instanceof, and an accessor that throws.
public class Main {
    sealed interface Expression {}
    record Constant(int value) implements Expression {}
    record Sum(Expression left, Expression right) implements Expression {}
    record Product(Expression left, Expression right) implements Expression {}
    record Box<T>(T content) {}
    record Broken(int value) {
        @Override public int value() { throw new IllegalStateException("accessor"); }
    }

    static Expression simplify(Expression expression) {
        return switch (expression) {
            case Sum(Constant(int left), Constant(int right)) -> new Constant(left + right);
            case Sum(Constant(var zero), var other) when zero == 0 -> simplify(other);
            case Product(var other, Constant(int one)) when one == 1 -> simplify(other);
            case Sum(var left, var right) -> new Sum(simplify(left), simplify(right));
            case Product(var left, var right) -> new Product(simplify(left), simplify(right));
            case Constant constant -> constant;
        };
    }

    public static void main(String[] args) {
        Expression three = new Sum(new Constant(1), new Constant(2));
        System.out.println(simplify(new Sum(new Constant(0), new Product(three, new Constant(1)))));
        System.out.println(simplify(new Product(three, new Sum(three, new Constant(4)))));
        for (Object value : new Object[] {new Box<>(new Box<>("deep")), new Box<>(new Box<>(null)), new Box<>(null)}) {
            if (value instanceof Box(Box(String text))) System.out.println(text);
            else if (value instanceof Box(Box(var anything))) System.out.println("inner " + anything);
            else System.out.println("no match");
        }
        try {
            if ((Object) new Broken(1) instanceof Broken(int value)) System.out.println(value);
        } catch (MatchException e) {
            System.out.println(e.getCause());
        }
    }
}
