import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/**
 * A task that a worker submits to its own pool from onStart is accepted, and never runs.
 *
 * <p>Run it with {@code java OnStartSubmits.java}, on JDK 11 or later.
 */
public class OnStartSubmits {
  public static void main(String[] arguments) throws Exception {
    CountDownLatch ran = new CountDownLatch(1);
    ForkJoinPool pool = new ForkJoinPool(1, owner -> new ForkJoinWorkerThread(owner) {
      @Override
      protected void onStart() {
        super.onStart();
        getPool().execute(ran::countDown);
      }
    }, null, false);

    pool.submit(() -> {}).get(); // starts the worker
    System.out.println(ran.await(2, TimeUnit.SECONDS)
                           ? "not seen: the task ran"
                           : "FAULT: the task that onStart submitted has not run in 2 s");
  }
}
