import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * After shutdownNow, a worker that joins a pending task spins for as long as it stays pending.
 *
 * <p>Run it with {@code java JoinSpins.java}, on JDK 11 or later.
 */
public class JoinSpins {
  public static void main(String[] arguments) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    AtomicReference<Thread> worker = new AtomicReference<>();
    CountDownLatch stopped = new CountDownLatch(1);
    pool.execute(() -> {
      worker.set(Thread.currentThread());
      pool.shutdownNow();
      stopped.countDown();
      ForkJoinTask.adapt(() -> {}).quietlyJoin();
    });
    stopped.await();

    Thread.sleep(500);
    long before = processorNanos(worker.get());
    Thread.sleep(1000);
    boolean spins = processorNanos(worker.get()) - before > TimeUnit.MILLISECONDS.toNanos(10);
    System.out.println(spins ? "FAULT: the joiner keeps a processor busy"
                             : "not seen: the joiner waits, or has ended");
  }

  static long processorNanos(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
  }
}
