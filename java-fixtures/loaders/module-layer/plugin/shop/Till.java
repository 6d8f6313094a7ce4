package shop;

public class Till {
    @Override public String toString() { return stock.Shelf.item(); }
}
