import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;

/**
 * A submission throws if a second worker cannot be started, although the first would run the task.
 * The failure here is a thread that was started already, standing in for an OutOfMemoryError.
 *
 * <p>Run it with {@code java RefusedThread.java}, on JDK 11 or later.
 */
public class RefusedThread {
  public static void main(String[] arguments) throws Exception {
    Semaphore threadsLeft = new Semaphore(1);
    ForkJoinPool pool = new ForkJoinPool(2, owner -> threadsLeft.tryAcquire()
        ? ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner) : unstartable(owner),
        null, false);

    Semaphore held = new Semaphore(0);
    pool.execute(() -> {
      held.release();
      new Semaphore(0).acquireUninterruptibly();
    });
    held.acquire();
    try {
      pool.execute(() -> {});
      System.out.println("not seen: the pool did without a second worker");
    } catch (IllegalThreadStateException refusal) {
      System.out.println("FAULT: execute threw, although the pool has a live worker");
    }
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
