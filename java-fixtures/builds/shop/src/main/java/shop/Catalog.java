package shop;

public class Catalog {
    public int price(String item) {
        return item.length();
    }
}
