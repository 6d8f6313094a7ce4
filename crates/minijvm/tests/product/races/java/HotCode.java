import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Threads run fresh code while it is counted, watched, optimized, left and withdrawn, and while it is overridden. */
public class HotCode extends Race {
    public interface Work {
        void run(int member, int turns, int surprise);
    }

    public static class Subject implements Work {
        static class Base {
            int factor = 1;
            int scale(int n) { return n; }
        }

        static class Twice extends Base {
            { factor = 2; }
            @Override int scale(int n) { return 2 * n; }
        }

        static class Thrice extends Base {
            { factor = 3; }
            @Override int scale(int n) { return 3 * n; }
        }

        record Sum(Object owner, long value) {
            Sum plus(int n) { return new Sum(owner, value + n); }
        }

        private volatile Base current = new Base();
        private final List<Integer> numbers = new ArrayList<>(List.of(1000, 2000, 3000));
        private int entries;

        synchronized int enter() { return ++entries; }

        void step(int turn, boolean isRare) {
            Object owner = new int[] {turn};
            Sum first = new Sum(owner, turn).plus(1);
            Base base = current;
            long total = 0;
            for (int number : numbers) {
                total += base.scale(number);
                if (isRare) require(first.toString().endsWith("value=" + (turn + 1) + "]"), "an object was made wrongly");
            }
            require(total == 6000L * base.factor, "an overridden method ran");
            require(first.owner() == owner && ((int[]) owner)[0] == turn, "a reference went stale");
            try {
                require(numbers.get(isRare ? 3 : 0) == 1000, "a wrong element");
            } catch (IndexOutOfBoundsException e) {
                require(isRare && first.value() == turn + 1, "a handler has wrong locals");
            }
        }

        static void require(boolean holds, String otherwise) {
            if (!holds) throw new AssertionError(otherwise);
        }

        @Override
        public void run(int member, int turns, int surprise) {
            for (int turn = 0, last = 0; turn < turns; turn++) {
                if (turn == surprise) current = member == 0 ? new Twice() : new Thrice();
                step(turn, turn > surprise / 2 && turn % 37 == member);
                int entry = enter();
                require(entry > last, "a lock was not held");
                last = entry;
            }
        }
    }

    /** Defines the subject's classes anew. */
    private static final class Fresh extends ClassLoader {
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = name.startsWith("HotCode$Subject") ? findLoadedClass(name) : super.loadClass(name, resolve);
            if (known != null) return known;
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    private volatile Work work;
    private volatile int surprise;

    @Override
    void run() throws InterruptedException {
        Team team = new Team(teamSize());
        team.playFor(milliseconds, member -> {
            if (member == 0) {
                work = (Work) new Fresh().loadClass("HotCode$Subject").getConstructor().newInstance();
                surprise = random.nextInt(6000);
            }
            team.meet();
            work.run(member, 8000, surprise + member * (surprise % 3));
        });
    }
}
