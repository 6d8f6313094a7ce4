// A finalizer runs once, sees its object's fields, and may revive it. Weak references clear before it; phantom ones after.
import java.lang.ref.*;
import java.util.concurrent.*;

public class Main {
    static final BlockingQueue<Phoenix> REVIVED = new LinkedBlockingQueue<>();

    static class Phoenix implements Cloneable {
        final int[] feathers = {1, 2, 3};
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { REVIVED.add(this); }
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static <T> T collectUntil(Callable<T> poll) throws Exception {
        for (T result; ; System.gc()) {
            if ((result = poll.call()) != null) return result;
        }
    }

    static Phoenix revived() throws Exception { return collectUntil(() -> REVIVED.poll(10, TimeUnit.MILLISECONDS)); }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Phoenix bird = new Phoenix();
        Reference<Object> weak = new WeakReference<>(bird), phantom = new PhantomReference<>(bird, queue);
        bird = null;
        bird = revived();
        System.out.println(bird.feathers[2] + " " + weak.get() + " " + queue.poll() + " " + phantom.refersTo(bird));
        bird.copy();
        System.out.println("a clone is finalized too: " + (revived() != bird));
        bird = null;
        System.out.println((collectUntil(() -> queue.remove(10)) == phantom) + " " + REVIVED.size());
    }
}
