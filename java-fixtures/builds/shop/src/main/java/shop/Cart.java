package shop;

import java.util.List;

public class Cart {
    public static int total(Catalog catalog, List<String> items) {
        return items.stream().mapToInt(catalog::price).sum();
    }
}
