// Short-lived garbage alone, with no System.gc(), clears a weak reference and empties a WeakHashMap.
import java.lang.ref.WeakReference;
import java.util.WeakHashMap;

public class Main {
    static byte[] garbage;

    public static void main(String[] args) {
        Object kept = new Object();
        WeakHashMap<Object, String> map = new WeakHashMap<>();
        map.put(kept, "kept");
        map.put(new Object(), "dropped");
        WeakReference<Object> weak = new WeakReference<>(new Object());
        while (weak.get() != null || map.size() > 1) garbage = new byte[1000];
        System.out.println(map.values() + " " + map.containsKey(kept));
    }
}
