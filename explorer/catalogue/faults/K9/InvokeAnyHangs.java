import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/**
 * If shutdownNow cancels the queued tasks of an invokeAny, its caller is never told.
 *
 * <p>Run it with {@code java InvokeAnyHangs.java}, on JDK 11 or later.
 */
public class InvokeAnyHangs {
  public static void main(String[] arguments) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    Semaphore held = new Semaphore(0);
    Semaphore release = new Semaphore(0);
    pool.execute(() -> {
      held.release();
      release.acquireUninterruptibly();
    });
    held.acquire();

    Thread caller = new Thread(() -> {
      try {
        pool.invokeAny(List.<Callable<Integer>>of(() -> 1));
      } catch (InterruptedException | ExecutionException | CancellationException expected) {
        // Any of these would do.
      }
    });
    caller.setDaemon(true);
    caller.start();
    while (!pool.hasQueuedSubmissions()) {
      Thread.sleep(10);
    }
    Thread.sleep(300);
    pool.shutdownNow();
    release.release();

    caller.join(2000);
    System.out.println(caller.isAlive() ? "FAULT: invokeAny still waits 2 s after shutdownNow"
                                        : "not seen: invokeAny returned");
  }
}
