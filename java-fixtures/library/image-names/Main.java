/** Finding names in the JDK's image, whose table hashes them as modified UTF-8. */
public class Main {
    public static void main(String[] args) {
        for (String name : new String[] {"Date", "Dat\u00e9", "\u20ac", "Date\0", "Absent", "Wrapper"})
            System.out.println(ClassLoader.getPlatformClassLoader().getResource("java/sql/" + name + ".class"));
    }
}
