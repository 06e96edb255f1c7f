import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * When onStart throws, the pool either does not replace the worker, and leaves its task queued, or
 * replaces it without end, although nothing is left to run.
 *
 * <p>Run it with {@code java OnStartThrows.java}, on JDK 11 or later.
 */
public class OnStartThrows {
  public static void main(String[] arguments) throws Exception {
    AtomicInteger starts = new AtomicInteger();
    CountDownLatch ran = new CountDownLatch(1);
    poolWhere(starts, 1).execute(ran::countDown);
    if (!ran.await(2, TimeUnit.SECONDS)) {
      System.out.println("FAULT: after one failed start, the task has not run in 2 s");
      return;
    }

    starts.set(0);
    ForkJoinPool pool = poolWhere(starts, Integer.MAX_VALUE);
    ForkJoinTask<?> task = pool.submit(() -> {});
    while (!task.isDone()) {
      pool.awaitQuiescence(10, TimeUnit.MILLISECONDS); // runs the task on this thread
    }
    Thread.sleep(500);
    int before = starts.get();
    Thread.sleep(1000);
    System.out.println(starts.get() > before ? "FAULT: workers keep starting, with no task left"
                                             : "not seen: the task ran, and the pool came to rest");
    pool.shutdownNow();
  }

  static ForkJoinPool poolWhere(AtomicInteger starts, int failures) {
    return new ForkJoinPool(1, owner -> new ForkJoinWorkerThread(owner) {
      @Override
      protected void onStart() {
        if (starts.incrementAndGet() <= failures) {
          throw new IllegalStateException("cannot start");
        }
      }
    }, (thread, exception) -> {}, false);
  }
}
