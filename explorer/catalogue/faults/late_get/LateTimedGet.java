import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A timed get does not time out if another thread began to wait for the same task after it. It
 * spins until the task ends.
 *
 * <p>Run it with {@code java LateTimedGet.java}, on JDK 11 or later.
 */
public class LateTimedGet {
  public static void main(String[] arguments) throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    ForkJoinTask<?> task = new ForkJoinPool(1).submit(() -> {
      started.countDown();
      Thread.sleep(3000);
      return null;
    });
    started.await();
    Thread second = new Thread(() -> {
      try {
        Thread.sleep(200);
        task.get();
      } catch (InterruptedException | ExecutionException impossible) {
        throw new AssertionError(impossible);
      }
    });
    second.setDaemon(true);
    second.start();

    long start = System.nanoTime();
    try {
      task.get(600, TimeUnit.MILLISECONDS);
    } catch (TimeoutException expected) {
      // The question is when.
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    System.out.println(
        (millis > 2000 ? "FAULT: " : "not seen: ") + "get(600 ms) took " + millis + " ms");
  }
}
