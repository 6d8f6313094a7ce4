import java.util.*;
import java.util.function.*;

public class Main {
    static class Node {
        Node next;
        int value;
        long wide;
        Node[] children = new Node[2];
        int[] numbers = {0};

        static Node none;

        Node nothing(String text, Object[] values, long count, StringBuilder builder, List<String> list) { return null; }

        int ownField() { return next.value; }

        int parameter(long first, Node second) { return second.value; }
    }

    static boolean yes = true;

    static int zero() { return 0; }

    static int parameter(Node node) { return node.value; }

    static int overwrittenParameter(Node node) { node = null; return node.value; }

    static int overwrittenLater(Node node) {
        for (int i = 0; i < 2; i++) { node.value++; node = node.next; }
        return 0;
    }

    static int overwrittenInFirstBranch(Node node) { if (!yes) node = new Node(); return node.value; }

    static int overwrittenInSecondBranch(Node node) { if (yes) zero(); else node = new Node(); return node.value; }

    static int overwrittenBeforeElse(Node node) { if (!yes) node = new Node(); else zero(); return node.value; }

    static int overwrittenBeforeHandler(Node node) {
        node = null;
        try { throw new IllegalStateException(); } catch (IllegalStateException e) { return node.value; }
    }

    static int incrementedIndex(Node[] nodes, int index) { index++; return nodes[index].value; }

    static int conditional(Node first, Node second) { return (yes ? first : second).value; }

    static int conditionalIndex(Node[] nodes) { return nodes[yes ? 0 : 1].value; }

    static void conditionalArgument(Node node) { node.parameter(yes ? 1 : 2, null); }

    static void show(String name, Runnable action) {
        try {
            action.run();
            System.out.println(name + ": no exception");
        } catch (NullPointerException e) {
            System.out.println(name + ": " + e.getMessage());
        }
    }

    public static void main(String[] args) {
        Node node = new Node(), ring = new Node();
        Node tail = ring;
        for (int i = 0; i < 7; i++) tail = tail.next = new Node();
        show("static", () -> Node.none.value++);
        show("assign", () -> node.next.wide = 1);
        show("own field", node::ownField);
        show("parameter", () -> parameter(null));
        show("parameter after a long", () -> node.parameter(1, null));
        show("overwritten parameter", () -> overwrittenParameter(null));
        show("overwritten later", () -> overwrittenLater(null));
        show("overwritten in first branch", () -> overwrittenInFirstBranch(null));
        show("overwritten in second branch", () -> overwrittenInSecondBranch(null));
        show("overwritten before else", () -> overwrittenBeforeElse(null));
        show("overwritten before handler", () -> overwrittenBeforeHandler(null));
        show("incremented index", () -> incrementedIndex(new Node[2], 0));
        show("conditional", () -> conditional(null, null));
        show("conditional index", () -> conditionalIndex(new Node[2]));
        show("conditional argument", () -> conditionalArgument(null));
        show("result", () -> node.nothing("", null, 1, null, null).value++);
        show("field of a result", () -> List.of(node).get(0).next.value++);
        show("result as an index", () -> node.children[zero()].value++);
        show("element as an index", () -> node.children[node.numbers[0]].value++);
        show("sum as an index", () -> node.children[zero() + 1].value++);
        show("large index", () -> { Node[] many = new Node[40000]; many[300].value++; });
        show("pooled index", () -> { Node[] many = new Node[40000]; many[39999].value++; });
        show("new array", () -> (new Node[1])[0].value++);
        show("new object", () -> new Node().next.value++);
        show("long chain", () -> ring.next.next.next.next.next.next.next.next.value++);
        show("deep array", () -> { int[][][][][][][] deep = new int[1][1][1][1][1][1][]; deep[0][0][0][0][0][0][0]++; });
        show("cast", () -> { Object text = null; ((String) text).length(); });
        show("literal", () -> ((Node) null).value++);
        show("chained assignment", () -> { Node copy; (copy = node.next).value = 1; });
        show("byte array", () -> { boolean[] flags = null; flags[0] = true; });
        show("long array", () -> { long[] longs = null; longs[0] = 1; });
        show("object array", () -> { Object[] objects = null; objects[0].hashCode(); });
        show("length", () -> { char[] chars = null; System.out.println(chars.length); });
        show("clone", () -> { String[] texts = null; texts.clone(); });
        show("throw", () -> { RuntimeException error = null; throw error; });
        show("lock", () -> { synchronized (node.next) { zero(); } });
        show("interface", () -> { Map<String, int[]> map = null; map.put("", null); });
        show("unboxing", () -> { int n = new HashMap<String, Integer>().get(""); });
        show("builder", () -> { StringBuilder builder = null; builder.append(builder); });
        show("switch", () -> { switch (System.getProperty("absent")) { case "a": zero(); } });
        show("explicit", () -> { throw new NullPointerException(); });
        show("method reference", () -> { Function<String, Integer> length = String::length; length.apply(null); });
    }
}
