/** Loads a library that depends on two of the JDK's, and whose constructor does what -ffast-math's does. */
public class Main {
    static double smallest = Double.MIN_NORMAL;

    public static void main(String[] args) {
        System.load(args[0]);
        System.out.println("tiny numbers are kept: " + (Double.doubleToRawLongBits(smallest / 2) != 0));
    }
}
