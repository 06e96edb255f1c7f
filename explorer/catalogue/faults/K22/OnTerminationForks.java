import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A task that a worker forks from onTermination is accepted, and is neither run nor cancelled.
 *
 * <p>Run it with {@code java OnTerminationForks.java}, on JDK 11 or later.
 */
public class OnTerminationForks {
  public static void main(String[] arguments) throws Exception {
    ForkJoinTask<?> late = ForkJoinTask.adapt(() -> {});
    AtomicBoolean accepted = new AtomicBoolean();
    ForkJoinPool pool = new ForkJoinPool(1, owner -> new ForkJoinWorkerThread(owner) {
      @Override
      protected void onTermination(Throwable exception) {
        late.fork();
        accepted.set(true);
      }
    }, null, false);

    pool.submit(() -> {}).get(); // starts the worker
    pool.shutdown();
    pool.awaitTermination(2, TimeUnit.SECONDS);
    Thread.sleep(1000);
    System.out.println(accepted.get() && !late.isDone()
                           ? "FAULT: the task that onTermination forked is still pending"
                           : "not seen: the task has ended, or was refused");
  }
}
