package shop;

import java.util.Arrays;
import java.util.List;

public final class Prices {
    // A bug for `explain` to find: this is null if Currency is touched first.
    public static final Currency FALLBACK = Currency.USD;

    static List<String> codes() {
        return Arrays.asList("EUR", "USD");
    }
}
