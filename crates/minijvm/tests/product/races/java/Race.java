import java.util.Random;
import java.util.regex.Pattern;

/** Runs one race: {@code Race CLASS SEED MILLISECONDS}. Its last line of output is "ok", unless a check fails. */
public abstract class Race {
    private static final Pattern ONLY = Pattern.compile(System.getProperty("only", ""));

    /** For member 0 of the team, which plans each round. */
    Random random;
    long milliseconds;

    abstract void run() throws Exception;

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            try {
                thrown.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        Race race = (Race) Class.forName(args[0]).getDeclaredConstructor().newInstance();
        // Random's first values are alike for seeds that are close.
        race.random = new Random(Long.parseLong(args[1]) * 0x9E3779B97F4A7C15L);
        race.milliseconds = Long.parseLong(args[2]);
        collectEvery(20 + race.random.nextInt(200));
        race.run();
        System.out.println("ok");
    }

    /** Full collections move objects and unload classes while the race goes on. */
    private static void collectEvery(int milliseconds) {
        Thread collector = new Thread(() -> {
            try {
                while (true) {
                    Thread.sleep(milliseconds);
                    System.gc();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        collector.setDaemon(true);
        collector.start();
    }

    /** -Donly=REGEX keeps the cases whose names have a match. */
    static boolean isWanted(String name) {
        return ONLY.matcher(name).find();
    }

    /** Mostly two, so that each thread has a core. With more, some are preempted at odd places. */
    int teamSize() {
        return random.nextInt(4) == 0 ? 3 : 2;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) throw new AssertionError(otherwise);
    }

    /** Shifts one thread against another by a few instructions. */
    public static void delay(int steps) {
        for (int i = 0; i < steps; i++) { }
    }
}
