import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;

/**
 * If the factory never gave a worker, shutdownNow terminates the pool without cancelling what is
 * queued, so that a get on it waits for ever.
 *
 * <p>Run it with {@code java TerminatedWithTask.java}, on JDK 11 or later.
 */
public class TerminatedWithTask {
  public static void main(String[] arguments) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1, owner -> null, null, false);
    ForkJoinTask<?> task = pool.submit(() -> {});
    pool.shutdownNow();
    pool.awaitTermination(1, TimeUnit.SECONDS);
    System.out.println(task.isDone() ? "not seen: the task was cancelled"
                                     : "FAULT: the task is still pending after shutdownNow");
  }
}
