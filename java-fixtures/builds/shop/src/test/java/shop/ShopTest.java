package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ShopTest {
    @BeforeAll
    static void nameTheVm() {
        System.out.println("tests run on " + System.getProperty("java.vm.name"));
    }

    @Test
    void addsPrices() {
        assertEquals(7, Cart.total(new Catalog(), Arrays.asList("tea", "milk")));
    }

    @Test
    void asksTheCatalog() {
        Catalog catalog = mock(Catalog.class);
        System.out.println("mocks are of " + catalog.getClass());
        when(catalog.price("tea")).thenReturn(20);
        assertEquals(20, Cart.total(catalog, Arrays.asList("tea")));
    }

    @Test
    void knowsTwoCurrencies() {
        assertEquals(2, Currency.KNOWN.size());
    }
}
