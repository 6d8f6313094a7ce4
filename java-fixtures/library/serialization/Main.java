import java.io.*;
import java.util.*;

/** Objects survive serialization, and the default serial version, a hash of what reflection shows, is HotSpot's. */
public class Main {
    static class Base {
        String made = "by its constructor";
    }

    static class Node extends Base implements Serializable {
        static final List<String> NAMES = new ArrayList<>();
        transient int cache = 7;
        final double weight;
        Node next;

        Node(double weight) {
            this.weight = weight;
            made = "by Node";
        }
    }

    static class Leaf extends Node {
        Leaf() {
            super(0);
        }
    }

    record Pair(Thread.State state, int[] counts) implements Serializable {}

    public static void main(String[] args) throws Exception {
        Node node = new Node(1.5);
        node.next = node;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Object[] {node, new Pair(Thread.State.NEW, new int[] {4}), new IOException("kept")});
        }
        Object[] read = (Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        Node copy = (Node) read[0];
        System.out.println(copy.weight + " " + copy.cache + " " + copy.made + " " + (copy.next == copy));
        System.out.println(((Pair) read[1]).state() + " " + ((Pair) read[1]).counts()[0]);
        System.out.println(read[2] + " at " + ((Throwable) read[2]).getStackTrace()[0]);
        for (Class<?> type : List.of(Node.class, Leaf.class, Node[].class)) {
            System.out.println(ObjectStreamClass.lookup(type).getSerialVersionUID());
        }
    }
}
