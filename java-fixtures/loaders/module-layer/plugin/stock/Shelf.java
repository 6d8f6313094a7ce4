package stock;

public class Shelf {
    public static String item() { return "tea"; }
}
