// Virtual threads that read and write a channel give up the one carrier to each other.
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.*;

public class Main {
    public static void main(String[] args) throws Exception {
        Pipe pipe = Pipe.open();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<Long> received = threads.submit(() -> {
                long total = 0;
                for (int count; (count = pipe.source().read(ByteBuffer.allocate(5000))) > 0; ) total += count;
                return total;
            });
            threads.submit(() -> {
                try (Pipe.SinkChannel sink = pipe.sink()) {
                    for (ByteBuffer all = ByteBuffer.allocate(1 << 20); all.hasRemaining(); ) sink.write(all);
                }
                return null;
            });
            System.out.println(received.get());
        }
    }
}
