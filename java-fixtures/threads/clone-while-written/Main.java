import java.util.Arrays;
/** Racy but legal: each element of a clone must be null or "x". */
public class Main {
    public static void main(String[] args) {
        String[] shared = new String[1002], xs = shared.clone(), nulls = shared.clone();
        Arrays.fill(xs, "x");
        int n = shared.length;
        Thread writer = new Thread(() -> { for (;;) { System.arraycopy(xs, 0, shared, 0, n); System.arraycopy(nulls, 0, shared, 0, n); } });
        writer.setDaemon(true);
        writer.start();
        long count = 0;
        for (long end = System.nanoTime() + 1_000_000_000L; System.nanoTime() < end; count++)
            for (String s : shared.clone())
                if (s != null && s != "x") { System.out.println("never stored, in clone " + count); System.out.println(s.length()); return; }
        System.out.println("ok");
    }
}
