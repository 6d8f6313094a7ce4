// An initializer waits in vain for a virtual thread, which needs the class, and then gives up.
public class Main {
    public static void main(String[] args) {
        new Cache();
    }
}

class Cache {
    static int size;

    static {
        Thread warmer = Thread.ofVirtual().name("warmer").start(() -> size++);
        try { warmer.join(3000); } catch (InterruptedException e) { }
    }
}
