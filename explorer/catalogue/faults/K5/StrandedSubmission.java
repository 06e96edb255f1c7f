import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/**
 * If every worker stays in managedBlock until the spare has retired, a later submission gets no
 * worker. The keep-alive is 200 ms here; the default of 60 s only makes the wait longer.
 *
 * <p>Run it with {@code java StrandedSubmission.java}, on JDK 11 or later.
 */
public class StrandedSubmission {
  public static void main(String[] arguments) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null,
        false, 0, 256, 1, null, 200, TimeUnit.MILLISECONDS);
    CountDownLatch release = new CountDownLatch(1);
    pool.submit(() -> {
      ForkJoinPool.managedBlock(blockerOf(release));
      return null;
    });
    Thread.sleep(1500);

    pool.execute(release::countDown);
    System.out.println(release.await(2, TimeUnit.SECONDS)
            ? "not seen: the submission ran"
            : "FAULT: the submission has not run after 2 s");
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
