import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/**
 * Threads misuse one checksum, digest, cipher, buffer and builder while their input changes and moves. Any result or exception
 * will do, but the VM lives on, the arrays next to theirs are intact, and a long input that only moves gives its sum.
 */
public class Main {
    static volatile boolean isDone;

    public static void main(String[] args) throws Exception {
        byte[] before = new byte[64], input = Base64.getEncoder().encode(Outcomes.bytes(9000)), output = new byte[12_100], after = new byte[64];
        List<Checksum> checksums = List.of(new CRC32(), new CRC32C());
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        Cipher counter = Cipher.getInstance("AES/CTR/NoPadding"), chain = Cipher.getInstance("AES/CBC/NoPadding");
        ByteBuffer heap = ByteBuffer.wrap(output, 0, 100).slice(), direct = ByteBuffer.allocateDirect(100);
        StringBuilder builder = new StringBuilder();
        Random random = new Random(1);
        List<Callable<Object>> jobs = List.of(
            () -> { for (Checksum sum : checksums) sum.update(input, random.nextInt(64), random.nextInt(12_000)); return null; },
            () -> digest.digest(input),
            () -> { digest.update(input, 1, random.nextInt(300)); return null; },
            () -> { for (Cipher c : List.of(counter, chain)) c.init(1 + random.nextInt(2), new SecretKeySpec(input, 0, 16 + 8 * random.nextInt(3), "AES"), new IvParameterSpec(before, 0, 16)); return null; },
            () -> counter.update(input, 0, random.nextInt(12_000), output, 50),
            () -> chain.update(input, 0, 12_000, output, 100),
            () -> Base64.getDecoder().decode(input, output),
            () -> Base64.getMimeDecoder().decode(input),
            () -> input[random.nextInt(input.length)] = (byte) "AB=\n".charAt(random.nextInt(4)),
            () -> List.of(heap.limit(random.nextInt(101)).rewind(), direct.limit(random.nextInt(101)).rewind()),
            () -> { for (;;) direct.putLong(heap.putInt(1).getLong()); },
            () -> builder.append(random.nextInt(9) == 0 ? "\u20ac" : "some text").indexOf("text!"),
            () -> { builder.setLength(0); builder.trimToSize(); return null; });
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 2; i++)
            threads.add(new Thread(() -> {
                while (!isDone)
                    try {
                        jobs.get(random.nextInt(jobs.size())).call();
                    } catch (Exception expected) {}
            }));
        threads.add(new Thread(() -> {
            while (!isDone) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
            }
        }));
        threads.forEach(Thread::start);
        byte[] original = Outcomes.bytes(1_000_000);
        Set<String> sums = new TreeSet<>();
        long end = System.nanoTime() + Long.getLong("milliseconds", 400) * 1_000_000;
        do {
            byte[] moving = original.clone();
            Checksum crc = new CRC32C();
            crc.update(moving);
            sums.add(crc.getValue() + " " + HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(Base64.getEncoder().encode(moving))));
        } while (System.nanoTime() < end);
        isDone = true;
        for (Thread thread : threads) thread.join();
        System.out.println(sums + " " + Arrays.equals(before, new byte[64]) + " " + Arrays.equals(after, new byte[64]));
    }
}
