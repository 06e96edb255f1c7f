import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * A submission that races shutdownNow can be accepted, and then neither run nor cancelled, so that
 * a get on it waits for ever. It is a race, and needs two processors: this tries for 40 seconds.
 *
 * <p>Run it with {@code java LostAtShutdown.java}, on JDK 11 or later.
 */
public class LostAtShutdown {
  static volatile ForkJoinPool toStop;

  public static void main(String[] arguments) throws Exception {
    System.out.println(losesATask(false) || losesATask(true)
            ? "FAULT: a pool terminated with an accepted task pending"
            : "not seen: every accepted task ended");
  }

  /** JDK 25 loses only a pool's first submission, which takes a stopper that is already running. */
  static boolean losesATask(boolean raceTheFirst) throws InterruptedException {
    if (raceTheFirst) {
      Thread stopper = new Thread(LostAtShutdown::stopEachPool);
      stopper.setDaemon(true);
      stopper.start();
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    while (System.nanoTime() - deadline < 0) {
      ForkJoinPool pool = new ForkJoinPool(1);
      List<ForkJoinTask<?>> accepted = new ArrayList<>();
      if (raceTheFirst) {
        toStop = pool;
        dawdle();
      } else {
        accepted.add(pool.submit(() -> {}));
        new Thread(pool::shutdownNow).start();
      }
      try {
        while (true) {
          accepted.add(pool.submit(() -> {}));
        }
      } catch (RejectedExecutionException expected) {
        // Those before it were accepted.
      }
      while (toStop != null) {
        Thread.onSpinWait();
      }
      if (pool.awaitTermination(1, TimeUnit.SECONDS) && !allDone(accepted)) {
        Thread.sleep(1000); // in case a departing worker is still cancelling them
        if (!allDone(accepted)) {
          return true;
        }
      }
    }
    return false;
  }

  static void stopEachPool() {
    while (true) {
      ForkJoinPool pool = toStop;
      if (pool != null) {
        dawdle();
        pool.shutdownNow();
        toStop = null;
      }
    }
  }

  /** Varies which thread gets there first, and by how much. */
  static void dawdle() {
    for (int left = ThreadLocalRandom.current().nextInt(50); left > 0; left--) {
      Thread.onSpinWait();
    }
  }

  static boolean allDone(List<ForkJoinTask<?>> tasks) {
    return tasks.stream().allMatch(ForkJoinTask::isDone);
  }
}
