import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Threads meet at each site of a fresh copy of {@code Sites}, with different receivers, so that its instructions are
 * rewritten while they run. Each result must be the one that a single thread got from an earlier copy.
 */
public class FreshCode extends Race {
    /** What the initializer of the next copy calls, with an instance, before it has set its last statics. */
    public static Consumer<Probe> duringInitialization;

    private final Copier copier = Copier.valueOf(System.getProperty("copier"));
    private final List<Integer> sites = new ArrayList<>();
    private Team team;
    private String[] names;
    private long[][] expected;
    private int shapes;
    private Copy latest;
    private volatile Plan plan;

    /** The receivers are shapes, then the previous copy's instance, which has another owner, then other objects. */
    private record Copy(Probe probe, Object[] receivers) { }

    /** A visit to one site. If it is staggered, member 0 has run the site before the others come. */
    private record Visit(int site, boolean isStaggered, int[] receivers, int[] delays, AtomicInteger finished) { }

    private record Plan(Copy copy, List<Visit> duringInitialization, List<Visit> afterwards) { }

    @Override
    void run() throws Exception {
        team = new Team(teamSize());
        runAlone();
        team.playFor(milliseconds, this::playRound);
    }

    private void runAlone() throws ReflectiveOperationException {
        duringInitialization = this::adopt;
        copier.initializeCopy();
        copier.initializeCopy();
        names = latest.probe.names();
        expected = new long[names.length][latest.receivers.length];
        for (int site = 0; site < names.length; site++) {
            if (isWanted(names[site])) sites.add(site);
            for (int receiver = 0; receiver < latest.receivers.length; receiver++) {
                expected[site][receiver] = result(latest, site, receiver);
            }
        }
        check(!sites.isEmpty(), "no site has that name");
        System.out.println("checksum " + Arrays.deepHashCode(expected));
    }

    private void adopt(Probe probe) {
        List<Object> receivers = new ArrayList<>(Arrays.asList(probe.shapes()));
        receivers.add(latest == null ? probe : latest.probe);
        shapes = receivers.size();
        receivers.addAll(Arrays.asList(probe.otherObjects()));
        latest = new Copy(probe, receivers.toArray());
    }

    private void playRound(int member) throws ReflectiveOperationException {
        if (member == 0) {
            duringInitialization = this::startRound;
            copier.initializeCopy();
        } else {
            team.meet();
            for (Visit visit : plan.duringInitialization) {
                delay(visit.delays[member]);
                checkResult(plan.copy, visit.site, visit.receivers[member]);
            }
        }
        Plan current = plan;
        for (Visit visit : current.afterwards) {
            team.meet();
            attend(visit, current.copy, member);
        }
    }

    /** Runs inside the copy's initializer. Only this thread may see statics unset, so its results are not checked. */
    private void startRound(Probe probe) {
        adopt(probe);
        Collections.shuffle(sites, random);
        List<Visit> visits = new ArrayList<>();
        for (int site : sites) visits.add(planVisit(site, probe));
        int early = random.nextInt(3) == 0 ? Math.min(visits.size(), 1 + random.nextInt(8)) : 0;
        plan = new Plan(latest, visits.subList(0, early), visits);
        team.meet();
        for (int pass = 0; pass < 3; pass++) {
            for (Visit visit : plan.duringInitialization) result(latest, visit.site, visit.receivers[0]);
        }
    }

    /** Each member has a receiver, and one more is left for the last to bring as well. */
    private Visit planVisit(int site, Probe probe) {
        int[] receivers = new int[team.size + 1], delays = new int[team.size];
        for (int i = 0; i < receivers.length; i++) {
            boolean takesAny = site < probe.typeTests() || random.nextInt(50) == 0;
            receivers[i] = random.nextInt(takesAny ? latest.receivers.length : shapes);
        }
        for (int i = 0; i < delays.length; i++) delays[i] = random.nextInt(1 << random.nextInt(9));
        return new Visit(site, random.nextBoolean(), receivers, delays, new AtomicInteger());
    }

    /** A member keeps running the site until all have been through it. */
    private void attend(Visit visit, Copy copy, int member) {
        if (visit.isStaggered && member != 0) {
            for (int spins = 1; visit.finished.get() == 0; spins++) Team.pause(spins);
        }
        delay(visit.delays[member]);
        checkResult(copy, visit.site, visit.receivers[member]);
        if (member == team.size - 1) checkResult(copy, visit.site, visit.receivers[team.size]);
        visit.finished.incrementAndGet();
        for (int runs = 1; visit.finished.get() < team.size; runs++) {
            checkResult(copy, visit.site, visit.receivers[member]);
            if (runs % 64 == 0) Thread.yield();
        }
    }

    private void checkResult(Copy copy, int site, int receiver) {
        long result = result(copy, site, receiver), wanted = expected[site][receiver];
        if (result != wanted) {
            throw new AssertionError(names[site] + " gave " + result + " for receiver " + receiver + ", not " + wanted);
        }
    }

    private static long result(Copy copy, int site, int receiver) {
        try {
            return copy.probe.run(site, copy.receivers[receiver]);
        } catch (NullPointerException | ClassCastException | ArrayStoreException e) {
            return e.getClass().getName().hashCode();
        }
    }
}
