import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Dekker's test: each of two threads raises its flag and then looks at the other's, and at least one must see it
 * raised. One that does must also see what the other wrote before.
 */
public class Ordering extends Race {
    private static final int TRIALS = 200;
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    private final boolean[] saw = new boolean[2];
    private final int[] messages = new int[2];
    private volatile Flags current;

    @Override
    void run() throws Exception {
        List<Flags> all = new ArrayList<>(List.of(new WithHandle(), new WithFence(), new InAtomics()));
        for (String type : "Boolean Byte Char Short Int Float Long Double Ref".split(" ")) {
            for (String place : List.of("InFields", "InStatics")) {
                all.add((Flags) Class.forName(type + "Flags$" + place).getDeclaredConstructor().newInstance());
            }
        }
        all.removeIf(flags -> !isWanted(flags.getClass().getName()));
        Team team = new Team(2);
        team.playFor(milliseconds, member -> {
            if (member == 0) current = all.get(random.nextInt(all.size()));
            team.meet();
            for (int trial = 1; trial <= TRIALS; trial++) tryOnce(team, current, member, trial);
        });
    }

    private void tryOnce(Team team, Flags flags, int member, int trial) {
        if (member == 0) flags.lower();
        team.meet();
        delay(member == 0 ? trial % 20 : trial / 10);
        messages[member] = trial;
        boolean sawOther = flags.raiseAndLook(member);
        if (sawOther && messages[1 - member] != trial) {
            throw new AssertionError(flags.getClass() + ": a flag overtook an earlier write");
        }
        saw[member] = sawOther;
        team.meet();
        if (!saw[0] && !saw[1]) throw new AssertionError(flags.getClass() + ": neither thread saw the other's flag");
    }

    private static class WithHandle implements Flags {
        final int[] flags = new int[2];

        public boolean raiseAndLook(int member) {
            INTS.setVolatile(flags, member, 1);
            return (int) INTS.getVolatile(flags, 1 - member) == 1;
        }

        public void lower() {
            flags[0] = flags[1] = 0;
        }
    }

    private static final class WithFence extends WithHandle {
        @Override
        public boolean raiseAndLook(int member) {
            VarHandle.releaseFence();
            flags[member] = 1;
            VarHandle.fullFence();
            boolean isRaised = flags[1 - member] == 1;
            VarHandle.acquireFence();
            return isRaised;
        }
    }

    private static final class InAtomics implements Flags {
        final AtomicLongArray flags = new AtomicLongArray(2);

        public boolean raiseAndLook(int member) {
            flags.set(member, 1);
            return flags.get(1 - member) == 1;
        }

        public void lower() {
            flags.set(0, 0);
            flags.set(1, 0);
        }
    }
}
