// A suspended frame finishes in the old code of a class that is redefined, and its later calls run the new.
import java.util.concurrent.locks.LockSupport;

class Old {
    static String word() { return "old"; }

    static String work(boolean parks) {
        String before = word();
        if (parks) LockSupport.park();
        return before + " " + word() + " in the old body";
    }
}

class New {
    static String word() { return "new"; }

    static String work(boolean parks) { return word() + " in the new body"; }
}

public class Main {
    public static void main(String[] args) throws Exception {
        Thread thread = States.await(Thread.startVirtualThread(() -> {
            Hot.warm(turn -> Old.work(false));
            System.out.println(Old.work(true));
            System.out.println(Old.work(true));
        }), Thread.State.WAITING);
        // The old code must outlast later code, in which other threads were suspended.
        for (int turn = 0; turn < 20; turn++) {
            Agent.redefine(Old.class, "New");
            Thread.startVirtualThread(() -> {
                Old.work(false);
                Thread.yield();
            }).join();
            System.gc();
        }
        System.out.println(java.util.Arrays.toString(thread.getStackTrace()).contains("Old.work"));
        LockSupport.unpark(thread);
        thread.join();
    }
}
