import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/**
 * Runs the wrong and the right side of each review topic, and prints what it sees.
 *
 * <p>{@code fjlab cite --for java} quotes the two branches of the {@code if} that names a topic.
 * The code around them only forces the schedule in which the mistake shows.
 */
public class Examples {
  static final ExecutorService ioExecutor = Executors.newCachedThreadPool();

  public static void main(String[] arguments) throws Exception {
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
    // The examples leave threads behind that would keep the JVM alive.
    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      System.exit(1);
    });
    for (Class<?> group : new Class<?>[] {Waiting.class, Tasks.class, Pools.class}) {
      for (Method example : group.getDeclaredMethods()) {
        if (Modifier.isPublic(example.getModifiers())) {
          System.out.println(example.getName() + " wrong " + example.invoke(null, true));
          System.out.println(example.getName() + " right " + example.invoke(null, false));
        }
      }
    }
    System.exit(0);
  }

  /** It is patient with what should happen, so that a busy machine fails no example. */
  static boolean happens(CountDownLatch event, boolean isExpected) {
    try {
      return event.await(isExpected ? 60_000 : 500, TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupt) {
      throw new IllegalStateException(interrupt);
    }
  }

  static void await(CountDownLatch event) {
    if (!happens(event, true)) {
      throw new IllegalStateException("the example's schedule did not come about");
    }
  }

  static String runsNewTask(ForkJoinPool pool, boolean isExpected) {
    CountDownLatch ran = new CountDownLatch(1);
    pool.execute(ran::countDown);
    return happens(ran, isExpected) ? "a new task runs" : "a new task waits";
  }

  static String ends(ForkJoinPool pool, Runnable body, boolean isExpected) {
    CountDownLatch ended = new CountDownLatch(1);
    pool.execute(() -> {
      body.run();
      ended.countDown();
    });
    return happens(ended, isExpected) ? "ends" : "hangs";
  }
}
