package shop;

import java.util.List;

public final class Currency {
    public static final Currency EUR = new Currency();
    public static final List<String> KNOWN = Prices.codes();
    public static final Currency USD = new Currency();
}
