// The program of docs/tour.md.
public class Main {
    public static void main(String[] args) throws Exception {
        int size = area(6, 7);
        ClassLoader loader = Main.class.getClassLoader();
        loader.loadClass("Tariff");
        Class.forName("Tariff");
        System.out.println(size + Invoice.fee);
    }

    static int area(int width, int height) {
        return width * height;
    }
}

class Tariff {
    static String currency = Invoice.symbol();
    static int rate = 20;
}

class Invoice {
    static int fee = 5 * Tariff.rate;

    static String symbol() { return "EUR"; }
}
