import java.io.*;
import java.math.*;
import java.nio.ByteBuffer;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The class library's dates, decimals, queues, locks, buffers and serialization. */
public class Main {
    record Payment(LocalDate due, BigDecimal amount, List<String> tags) implements Serializable {}

    public static void main(String[] args) throws Exception {
        var byDay = new ConcurrentSkipListMap<DayOfWeek, BigDecimal>();
        var byTag = new ConcurrentHashMap<String, Integer>();
        var lock = new ReentrantReadWriteLock();
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
        for (int round = 0; round < 12; round++) {
            var queue = new PriorityQueue<>(Comparator.comparing(Payment::due).thenComparing(Payment::amount));
            for (int i = 0; i < 1200; i++)
                queue.add(new Payment(LocalDate.of(2001, 1, 31).plusMonths(i * 7 % 300).plusDays(i), BigDecimal.valueOf(i * 991L % 7919, 2), List.of("t" + i % 40)));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (var out = new ObjectOutputStream(bytes)) { out.writeObject(new LinkedList<>(queue).subList(0, 200).toArray()); }
            buffer.clear().putInt(((Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).length);
            for (Payment next; (next = queue.poll()) != null; ) {
                lock.readLock().lock();
                try {
                    byDay.merge(next.due.getDayOfWeek(), next.amount.divide(BigDecimal.valueOf(7), MathContext.DECIMAL64), BigDecimal::add);
                    for (String tag : next.tags) byTag.merge(tag, 1, Integer::sum);
                    buffer.putLong(next.due.atStartOfDay(ZoneOffset.UTC).toEpochSecond()).put((byte) next.hashCode());
                } finally {
                    lock.readLock().unlock();
                }
            }
        }
        System.out.println(byDay.size() + " " + byTag.size() + " " + buffer.position());
    }
}
