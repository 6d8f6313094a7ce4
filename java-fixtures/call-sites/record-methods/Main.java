// The generated equals, hashCode and toString, and the order in which they look at components.
public class Main {
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object any) {}
    record Pair<A, B>(A first, B second) {}

    static class Noting {
        final String name;
        Noting(String name) { this.name = name; }
        @Override public boolean equals(Object other) { System.out.println("equals " + name); return true; }
        @Override public int hashCode() { System.out.println("hashCode " + name); return name.hashCode(); }
        @Override public String toString() { System.out.println("toString " + name); return null; }
    }

    static All with(int changed) {
        return new All(changed != 0, (byte) (changed == 1 ? 1 : -1), changed == 2 ? 'a' : 'b', (short) (changed == 3 ? 1 : -3),
            changed == 4 ? 1 : -4, changed == 5 ? 0 : 1L << 40, changed == 6 ? 0f : -0f, changed == 7 ? 1 : Double.NaN,
            changed == 8 ? null : "text", changed == 9 ? new Empty() : null);
    }

    public static void main(String[] args) {
        System.out.println(new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()));
        for (int changed = -1; changed < 10; changed++) {
            All all = with(changed);
            System.out.println(all + " " + all.hashCode() + " " + all.equals(with(-1)));
        }
        System.out.println(with(0).equals(null) + " " + with(0).equals("text"));

        var pair = new Pair<>(new Noting("first"), new Noting("second"));
        System.out.println(pair.equals(pair));
        System.out.println(pair.equals(new Pair<>(1, 2)));
        System.out.println(pair.hashCode());
        System.out.println(pair);
        record Local(Pair<?, ?> inner) {}
        System.out.println(new Local(new Pair<>('x', 1.5f)));
    }
}
