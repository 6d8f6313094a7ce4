/** A tree-walking interpreter that calls Java by reflection. */
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(new bsh.Interpreter().eval("""
            import java.util.*;
            int digits(int n) { return n < 10 ? n : n % 10 + digits(n / 10); }
            groups = new HashMap();
            for (i = 0; i < 6000; i++) {
                key = "sum" + digits(i * 37);
                if (!groups.containsKey(key)) groups.put(key, new ArrayList());
                groups.get(key).add(i * 0.5);
            }
            total = 0;
            for (group : groups.values()) for (member : group) total += member;
            return total;
            """));
    }
}
