import java.lang.foreign.Arena;
import java.nio.ByteBuffer;

/** A buffer whose memory has been unmapped is refused. The expected output is this VM's own: HotSpot crashes. */
public class Main extends ClassLoader {
    static class Leaf {}

    public static void main(String[] args) throws Exception {
        byte[] bytes = Main.class.getResourceAsStream("Main$Leaf.class").readAllBytes();
        ByteBuffer buffer;
        try (Arena arena = Arena.ofShared()) {
            buffer = arena.allocate(40 << 20).asByteBuffer().position(7).put(bytes).flip().position(7);
            System.out.println(new Main().defineClass(null, buffer, null).getName() + " at " + buffer.position());
        }
        try {
            new Main().defineClass(null, buffer, null);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
