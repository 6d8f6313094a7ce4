import java.util.concurrent.CountDownLatch;

class Price0 {
    static int of(int n) { return n + 1; }
    static int around(Runnable action) { action.run(); return 1; }
}

class Price1 {
    static int of(int n) { return n + 2; }
    static int around(Runnable action) { action.run(); return 2; }
}

class Price2 {
    static int of(int n) { return n + 3; }
    static int around(Runnable action) { action.run(); return 3; }
}

/** A hot caller sees a new version of the method that it has inlined, even from within a running loop. */
public class Main {
    static int both(Runnable action) { return Price0.around(action) * 10 + Price0.of(0); }

    public static void main(String[] args) throws Exception {
        CountDownLatch isHot = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            for (int turns = 0; Price0.of(turns) == turns + 1; turns++) if (turns % (5 * Hot.TURNS) == 5 * Hot.TURNS - 1) isHot.countDown();
            System.out.println("the loop saw it");
        });
        spinner.start();
        isHot.await();
        Agent.redefine(Price0.class, "Price1");
        spinner.join();

        Runnable[] actions = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}};
        Hot.warm(i -> both(actions[i % 5]));
        System.out.println("the call that was under way, and the next: " + both(() -> Agent.redefine(Price0.class, "Price2")));
        System.out.println("later: " + both(actions[0]));
    }
}
