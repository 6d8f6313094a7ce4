import java.util.Arrays;

/** One thread copies an array or an object while others write it. A copy holds only values that were stored. */
public class Copies extends Race {
    private enum Read { CLONE, ARRAYCOPY, COPY_OF, COPY_OF_RANGE, SHIFT, IN_PLACE }

    private enum Write { ARRAYCOPY, FILL, STORE, SHIFT }

    private interface Case {
        void write(boolean withFirst);

        void readAndCheck();
    }

    private static final long NANOSECONDS_FOR_A_CASE = 500_000;
    private static final int CASES_IN_A_ROUND = 100;

    /** References come four times, because a torn one does the most harm. */
    private final Elements[] types = {
        new BooleanElements(), new ByteElements(), new CharElements(), new ShortElements(), new IntElements(),
        new FloatElements(), new LongElements(), new DoubleElements(),
        new RefElements(), new RefElements(), new RefElements(), new RefElements(),
    };
    private volatile Case current;
    private volatile boolean isReading;

    @Override
    void run() throws InterruptedException {
        Team team = new Team(teamSize());
        current = nextWantedCase();
        team.playFor(milliseconds, member -> {
            if (member == 0) isReading = true;
            team.meet();
            if (member == 0) {
                for (int i = 0; i < CASES_IN_A_ROUND; i++) read(current = nextWantedCase());
                isReading = false;
            }
            while (isReading) {
                Case latest = current;
                latest.write(true);
                latest.write(false);
            }
        });
    }

    private static void read(Case subject) {
        long end = System.nanoTime() + NANOSECONDS_FOR_A_CASE;
        do subject.readAndCheck(); while (System.nanoTime() < end);
    }

    private Case nextWantedCase() {
        while (true) {
            Case next = nextCase();
            if (isWanted(next.toString())) return next;
        }
    }

    private Case nextCase() {
        // C's memcpy has a method for each range of sizes. On x86-64 the one for 2 to 4 KiB can copy byte by byte.
        boolean isMedium = random.nextBoolean();
        int length = isMedium ? 512 + random.nextInt(512) : 4 + random.nextInt(pick(12, 60, 500, 2000, 5000, 70_000));
        return switch (random.nextInt(12)) {
            case 0 -> new ObjectCase(new Fields());
            case 1 -> new NarrowingCase(new Object[length]);
            default -> new ArrayCase(pick(types), length);
        };
    }

    private final class ArrayCase implements Case {
        final Read read = pick(Read.CLONE, pick(Read.values()), pick(Read.values()));
        final Write write = pick(Write.ARRAYCOPY, pick(Write.values()));
        /** Copies start at odd places, so that source and target are aligned differently. */
        final int readOffset = random.nextInt(4), writeOffset = random.nextInt(4);
        final Elements type;
        final int length;
        final Object shared, firsts, seconds, target;

        ArrayCase(Elements type, int length) {
            this.type = type;
            this.length = length;
            shared = type.filled(length, true);
            firsts = type.filled(length, true);
            seconds = type.filled(length, false);
            target = type.filled(length, true);
        }

        public void write(boolean withFirst) {
            switch (write) {
                case ARRAYCOPY -> System.arraycopy(withFirst ? firsts : seconds, 0, shared, writeOffset, length - writeOffset);
                case FILL -> type.fill(shared, writeOffset, length, withFirst);
                case STORE -> type.storeEach(shared, 1, withFirst);
                case SHIFT -> {
                    type.storeEach(shared, 7, withFirst);
                    for (int i = 0; i < 8; i++) shift(1 + writeOffset % 3, withFirst);
                }
            }
        }

        /** A copy within the array, whose source and target overlap. */
        void shift(int distance, boolean isUpward) {
            System.arraycopy(shared, isUpward ? 0 : distance, shared, isUpward ? distance : 0, length - distance);
        }

        public void readAndCheck() {
            Object copy = switch (read) {
                case CLONE -> type.cloneOf(shared);
                case COPY_OF -> type.copyOf(shared, length - readOffset);
                case COPY_OF_RANGE -> type.copyOfRange(shared, readOffset, length);
                case ARRAYCOPY -> {
                    System.arraycopy(shared, readOffset, target, 0, length - readOffset);
                    yield target;
                }
                case SHIFT -> {
                    shift(1 + readOffset / 2, readOffset % 2 == 0);
                    yield shared;
                }
                case IN_PLACE -> shared;
            };
            if (type.hasStranger(copy)) throw new AssertionError(this + ": an element was never stored");
        }

        public String toString() {
            return type.getClass().getName() + " read by " + read + ", written by " + write + ", length " + length;
        }
    }

    /** A copy into a narrower array must test the very reference that it stores. */
    private record NarrowingCase(Object[] shared) implements Case {
        public void write(boolean withFirst) {
            shared[shared.length / 2] = withFirst ? Boolean.TRUE : "text";
        }

        public void readAndCheck() {
            Object[] target = new String[shared.length], copy = target;
            try {
                System.arraycopy(shared, 0, target, 0, shared.length);
                copy = Arrays.copyOf(shared, shared.length, String[].class);
            } catch (ArrayStoreException expected) {
                // The copy met the Boolean.
            }
            int middle = shared.length / 2;
            check(target[middle] != Boolean.TRUE && copy[middle] != Boolean.TRUE, "a String[] holds a Boolean");
        }

        public String toString() {
            return "Object[] copied into String[]";
        }
    }

    private record ObjectCase(Fields shared) implements Case {
        public void write(boolean withFirst) {
            shared.set(withFirst);
        }

        public void readAndCheck() {
            check(!shared.copy().hasStranger(), "a field of a clone was never stored");
        }

        public String toString() {
            return "clone of an object";
        }
    }

    /** Each field is zero, or has bits set in every byte. */
    private static final class Fields implements Cloneable {
        static final double DOUBLE = Math.PI;
        static final float FLOAT = (float) Math.PI;

        byte aByte;
        char aChar;
        short aShort;
        int anInt;
        float aFloat;
        long aLong, anotherLong;
        double aDouble;
        Object aReference, anotherReference;

        void set(boolean toZero) {
            aLong = anotherLong = anInt = aShort = aByte = (byte) (toZero ? 0 : -1);
            aChar = toZero ? 0 : Character.MAX_VALUE;
            aFloat = toZero ? 0 : FLOAT;
            aDouble = toZero ? 0 : DOUBLE;
            aReference = anotherReference = toZero ? null : "text";
        }

        boolean hasStranger() {
            return isTorn(aByte) || isTorn((short) aChar) || isTorn(aShort) || isTorn(anInt)
                || isTorn(aLong) || isTorn(anotherLong) || isTorn(aReference) || isTorn(anotherReference)
                || aFloat != 0 && aFloat != FLOAT || aDouble != 0 && aDouble != DOUBLE;
        }

        static boolean isTorn(long value) {
            return value != 0 && value != -1;
        }

        static boolean isTorn(Object value) {
            return value != null && value != "text";
        }

        Fields copy() {
            try {
                return (Fields) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }
}
