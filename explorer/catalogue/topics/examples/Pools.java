import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;

/** The topics about how a pool is made and shut down. */
class Pools extends Examples {
  public static String asyncMode(boolean isWrong) {
    ForkJoinPool pool;
    if (isWrong) {  // async-mode
      // Wrong for events that nobody joins: a worker runs its newest first, so old ones can starve.
      pool = new ForkJoinPool(1);
    } else {
      // Right: with asyncMode, a worker runs its own oldest first.
      pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
    }
    StringBuffer order = new StringBuffer();
    CountDownLatch handled = new CountDownLatch(3);
    pool.execute(() -> {
      for (char event : "abc".toCharArray()) {
        ForkJoinTask.adapt(() -> {
          order.append(event);
          handled.countDown();
        }).fork();
      }
    });
    await(handled);
    return order.toString();
  }

  public static String threadFactory(boolean isWrong) {
    Semaphore budget = new Semaphore(0);
    ForkJoinPool.ForkJoinWorkerThreadFactory plain =
        ForkJoinPool.defaultForkJoinWorkerThreadFactory;
    ForkJoinPool pool;
    if (isWrong) {  // thread-factory
      // Wrong: once the budget is spent, the pool accepts tasks that it may never run.
      pool = new ForkJoinPool(4, p -> budget.tryAcquire() ? plain.newThread(p) : null, null, false);
    } else {
      // Right: ask for fewer workers, and refuse none.
      pool = new ForkJoinPool(2);
    }
    return runsNewTask(pool, !isWrong);
  }

  /** This sees the usual end of the race. The fault K1's program sees the rare one, a lost task. */
  public static String shutdownRace(boolean isWrong) throws InterruptedException {
    ForkJoinPool pool = new ForkJoinPool(1);
    CountDownLatch shutDown = new CountDownLatch(1);
    CountDownLatch ran = new CountDownLatch(1);
    Thread submitter = new Thread(() -> {
      happens(shutDown, isWrong);
      try {
        pool.execute(ran::countDown);
      } catch (RejectedExecutionException refusal) {
        // It never runs.
      }
    });
    submitter.start();
    if (isWrong) {  // shutdown-race
      // Wrong: the submitter may still be inside execute or submit.
      pool.shutdown();
    } else {
      // Right: wait until it has ended.
      submitter.join();
      pool.shutdown();
    }
    shutDown.countDown();
    submitter.join();
    return happens(ran, !isWrong) ? "the task runs" : "the task never runs";
  }
}
