import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A factory may return null. If it does so for a spare, the pool's counts go wrong: the active
 * count sinks, or the pool can no longer terminate.
 *
 * <p>Run it with {@code java RefusedSpare.java}, on JDK 11 or later.
 */
public class RefusedSpare {
  public static void main(String[] arguments) throws Exception {
    AtomicInteger calls = new AtomicInteger();
    ForkJoinPool pool = new ForkJoinPool(1, owner -> calls.incrementAndGet() == 2
        ? null : ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner), null, false);
    CountDownLatch release = new CountDownLatch(1);
    ForkJoinTask<Integer> task = pool.submit(() -> {
      ForkJoinPool.managedBlock(blockerOf(release));
      return pool.getActiveThreadCount();
    });
    Thread.sleep(500);
    release.countDown();
    int active = task.get();

    pool.shutdown();
    boolean terminated = pool.awaitTermination(2, TimeUnit.SECONDS);
    System.out.println((active >= 1 && terminated ? "not seen: " : "FAULT: ")
        + "a running task saw " + active + " active; the pool "
        + (terminated ? "terminated" : "did not terminate"));
  }

  static ForkJoinPool.ManagedBlocker blockerOf(CountDownLatch latch) {
    return new ForkJoinPool.ManagedBlocker() {
      @Override
      public boolean block() throws InterruptedException {
        latch.await();
        return true;
      }

      @Override
      public boolean isReleasable() {
        return latch.getCount() == 0;
      }
    };
  }
}
