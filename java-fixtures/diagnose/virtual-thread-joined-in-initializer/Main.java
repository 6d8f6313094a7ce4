// An initializer joins a virtual thread, which needs the class.
public class Main {
    public static void main(String[] args) {
        new Cache();
    }
}

class Cache {
    static int size;

    static {
        Thread filler = Thread.ofVirtual().name("filler").start(() -> size++);
        try { filler.join(); } catch (InterruptedException e) { }
    }
}
