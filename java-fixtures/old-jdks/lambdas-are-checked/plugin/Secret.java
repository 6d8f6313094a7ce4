public class Secret {
    public static String word() {
        return "the namesake's";
    }
}
