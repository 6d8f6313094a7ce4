// An initializer joins a virtual thread, which needs the class.
public class Main {
    public static void main(String[] args) {
        new Cache();
    }
}

class Cache {
    static int size;

    static {
        Thread warmer = Thread.ofVirtual().name("warmer").start(() -> size++);
        try { warmer.join(); } catch (InterruptedException e) { }
    }
}
