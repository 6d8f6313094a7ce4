import java.util.*;

/** Young objects that only an old array holds survive, wherever a copy has moved them in it. */
public class Main {
    static volatile Object garbage;

    public static void main(String[] args) {
        List<int[]> list = new ArrayList<>(3000);
        Deque<Integer> model = new ArrayDeque<>();
        for (int i = 0; i < 1000; i++) {
            list.add(new int[] {i});
            model.add(i);
        }
        System.gc();
        for (int i = 0; i < 600; i++) {
            if (i < 400) {
                list.remove(0);
                list.add(new int[] {-i});
                model.removeFirst();
                model.addLast(-i);
            } else {
                list.add(0, new int[] {-i});
                model.addFirst(-i);
            }
            garbage = new byte[60_000];
        }
        System.out.println(list.stream().map(box -> box[0]).toList().equals(List.copyOf(model)));

        // Ranges that start and end on each side of where the remembered set's words do.
        Object[] old = new Object[410];
        System.gc();
        int intact = 0;
        for (int start = 0; start < 70; start += 3) {
            int length = 60 + 4 * start;
            Object[] young = new Object[length];
            Arrays.setAll(young, i -> new int[] {i});
            System.arraycopy(young, 0, old, start, length);
            young = null;
            for (int i = 0; i < 10; i++) garbage = new byte[1_000_000];
            for (int i = 0; i < length; i++) intact += ((int[]) old[start + i])[0] == i ? 1 : 0;
        }
        System.out.println(intact);
    }
}
