import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A worker takes a task, sees more behind it, and asks for another worker. If the factory throws,
 * the exception ends the first worker, and the task that it held is neither run nor cancelled.
 *
 * <p>Run it with {@code java DroppedByThief.java}, on JDK 11 or later.
 */
public class DroppedByThief {
  public static void main(String[] arguments) throws Exception {
    Semaphore allQueued = new Semaphore(0);
    AtomicBoolean first = new AtomicBoolean(true);
    AtomicBoolean thrown = new AtomicBoolean();
    ForkJoinPool pool = new ForkJoinPool(3, owner -> {
      if (first.getAndSet(false)) {
        return new ForkJoinWorkerThread(owner) {
          @Override
          protected void onStart() {
            allQueued.acquireUninterruptibly();
          }
        };
      }
      if (!ForkJoinTask.inForkJoinPool()) {
        return null;
      }
      if (!thrown.getAndSet(true)) {
        throw new IllegalStateException("no thread this time");
      }
      return ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner);
    }, (thread, exception) -> {}, false);

    List<ForkJoinTask<?>> tasks =
        List.of(pool.submit(() -> {}), pool.submit(() -> {}), pool.submit(() -> {}));
    allQueued.release();
    Thread.sleep(1500);

    long ended = tasks.stream().filter(ForkJoinTask::isDone).count();
    long lost = tasks.size() - ended - pool.getQueuedSubmissionCount();
    System.out.println(lost > 0 ? "FAULT: " + lost + " of 3 tasks is neither done nor queued"
                                : "not seen: every task is done or queued");
  }
}
