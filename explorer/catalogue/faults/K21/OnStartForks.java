import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/**
 * A task that a worker forks from onStart is dropped, and no exception says so.
 *
 * <p>Run it with {@code java OnStartForks.java}, on JDK 11 or later.
 */
public class OnStartForks {
  public static void main(String[] arguments) throws Exception {
    CountDownLatch ran = new CountDownLatch(1);
    ForkJoinPool pool = new ForkJoinPool(1, owner -> new ForkJoinWorkerThread(owner) {
      @Override
      protected void onStart() {
        ForkJoinTask.adapt(ran::countDown).fork();
      }
    }, null, false);

    pool.submit(() -> {}).get(); // starts the worker
    System.out.println(ran.await(2, TimeUnit.SECONDS)
                           ? "not seen: the task ran"
                           : "FAULT: the task that onStart forked has not run in 2 s");
  }
}
