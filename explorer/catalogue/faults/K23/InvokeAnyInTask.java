import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A task that calls invokeAny on its own pool of one worker waits for ever.
 *
 * <p>Run it with {@code java InvokeAnyInTask.java}, on JDK 11 or later.
 */
public class InvokeAnyInTask {
  public static void main(String[] arguments) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    try {
      pool.submit(() -> pool.invokeAny(List.<Callable<Integer>>of(() -> 1)))
          .get(2, TimeUnit.SECONDS);
      System.out.println("not seen: invokeAny returned");
    } catch (TimeoutException late) {
      System.out.println("FAULT: invokeAny still waits after 2 s");
    }
  }
}
