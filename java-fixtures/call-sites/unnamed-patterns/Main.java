// Unnamed patterns, and several patterns in one case, which shares its guard.
public class Main {
    sealed interface Shape {}
    record Circle(double radius) implements Shape {}
    record Square(double side) implements Shape {}
    record Group(Shape first, Shape second) implements Shape {}

    static String describe(Shape shape, boolean brief) {
        return switch (shape) {
            case Circle _, Square _ when brief -> "simple";
            case Group(Circle _, Circle _), Group(Square _, Square _) -> "alike";
            case Group(_, Group inner) -> "nested " + describe(inner, brief);
            case Group _ -> "mixed";
            case Shape other -> other.toString();
        };
    }

    public static void main(String[] args) {
        Shape circle = new Circle(1), square = new Square(2);
        Shape[] shapes = {circle, square, new Group(square, square), new Group(circle, square), new Group(null, new Group(circle, circle))};
        for (Shape shape : shapes) System.out.println(describe(shape, true) + ", " + describe(shape, false));
    }
}
