import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * After one worker has failed to start, later submissions from the same thread start no other. The
 * failure here is a thread that was started already, standing in for an OutOfMemoryError.
 *
 * <p>Run it with {@code java FailedStart.java}, on JDK 11 or later.
 */
public class FailedStart {
  public static void main(String[] arguments) throws Exception {
    AtomicInteger calls = new AtomicInteger();
    ForkJoinPool pool = new ForkJoinPool(1, owner -> calls.incrementAndGet() == 1
        ? unstartable(owner) : ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner),
        null, false);
    try {
      pool.execute(() -> {});
    } catch (IllegalThreadStateException expected) {
      // The caller has been told, and carries on.
    }

    CountDownLatch ran = new CountDownLatch(1);
    pool.execute(ForkJoinTask.adapt(ran::countDown));
    System.out.println(ran.await(2, TimeUnit.SECONDS)
            ? "not seen: the next submission ran"
            : "FAULT: the next submission has not run after 2 s");
  }

  static ForkJoinWorkerThread unstartable(ForkJoinPool pool) {
    ForkJoinWorkerThread thread = new ForkJoinWorkerThread(pool) {
      @Override
      public void run() {}
    };
    thread.start();
    return thread;
  }
}
