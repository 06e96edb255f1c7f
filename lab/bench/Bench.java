import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The workloads of pools.cpp on a real JDK, in Java 7. Results stay in primitive fields, so that the
 * JVM pays for no boxing.
 *
 * <p>Usage: Bench WORKLOAD THREADS SECONDS. It warms up for that long, measures for as long again,
 * and prints its best time in milliseconds.
 */
@SuppressWarnings("serial")
public final class Bench {
  private static final int QUEENS = 11;
  private static final int ROW = (1 << QUEENS) - 1;
  private static final long LEAVES = 1_000_000;
  private static final int FAN_OUT = 10;
  private static final long END = 420;
  private static final double ERROR = 1e-9;
  private static final int SUBMISSIONS = 400_000;
  private static final int ROUND_TRIPS = 20_000;
  private static final int BURIED_ROUNDS = 2000;
  private static final int BURIED_FORKS = 8;
  private static final int BLOCKERS = 200;
  private static final int RAMP_UPS = 100;
  private static final int WAKE_UPS = 200;

  private final int threads;
  private final ForkJoinPool pool;
  private long measuredNanos;

  private Bench(int threads) {
    this.threads = threads;
    this.pool = new ForkJoinPool(threads);
  }

  private abstract static class Count extends RecursiveAction {
    long result;
  }

  private static final class Fib extends Count {
    private final int n;

    Fib(int n) {
      this.n = n;
    }

    @Override
    protected void compute() {
      if (n < 2) {
        result = n;
        return;
      }
      Fib first = new Fib(n - 1);
      first.fork();
      Fib second = new Fib(n - 2);
      second.compute();
      first.join();
      result = first.result + second.result;
    }
  }

  private static final class Queens extends Count {
    private final int columns;
    private final int rising;
    private final int falling;

    Queens(int columns, int rising, int falling) {
      this.columns = columns;
      this.rising = rising;
      this.falling = falling;
    }

    @Override
    protected void compute() {
      if (columns == ROW) {
        result = 1;
        return;
      }
      Queens[] children = new Queens[QUEENS];
      int forked = 0;
      for (int free = ROW & ~(columns | rising | falling); free != 0; free &= free - 1) {
        int square = free & -free;
        children[forked] =
            new Queens(columns | square, (rising | square) << 1, (falling | square) >>> 1);
        children[forked++].fork();
      }
      while (forked > 0) {
        children[--forked].join();
        result += children[forked].result;
      }
    }
  }

  private static final class Skynet extends Count {
    private final long first;
    private final long size;

    Skynet(long first, long size) {
      this.first = first;
      this.size = size;
    }

    @Override
    protected void compute() {
      if (size == 1) {
        result = first;
        return;
      }
      long share = size / FAN_OUT;
      Skynet[] children = new Skynet[FAN_OUT];
      for (int i = 0; i < FAN_OUT; i++) {
        children[i] = new Skynet(first + i * share, share);
        children[i].fork();
      }
      for (int i = FAN_OUT - 1; i >= 0; i--) {
        children[i].join();
        result += children[i].result;
      }
    }
  }

  private static final class Integrate extends RecursiveAction {
    private final double left;
    private final double right;
    private final double leftHeight;
    private final double rightHeight;
    double area;

    Integrate(double left, double right, double leftHeight, double rightHeight) {
      this.left = left;
      this.right = right;
      this.leftHeight = leftHeight;
      this.rightHeight = rightHeight;
    }

    static double height(double x) {
      return (x * x + 1) * x;
    }

    static double areaOf(double left, double right, double leftHeight, double rightHeight) {
      double middle = (left + right) / 2;
      double height = height(middle);
      double refined =
          (leftHeight + height) * (middle - left) / 2
              + (height + rightHeight) * (right - middle) / 2;
      if (Math.abs(refined - (leftHeight + rightHeight) * (right - left) / 2) <= ERROR) {
        return refined;
      }
      Integrate forked = new Integrate(left, middle, leftHeight, height);
      forked.fork();
      double own = areaOf(middle, right, height, rightHeight);
      forked.join();
      return forked.area + own;
    }

    @Override
    protected void compute() {
      area = areaOf(left, right, leftHeight, rightHeight);
    }
  }

  private static final class Buried extends Count {
    @Override
    protected void compute() {
      Fib[] children = new Fib[BURIED_FORKS];
      for (int round = 0; round < BURIED_ROUNDS; round++) {
        for (int i = 0; i < BURIED_FORKS; i++) {
          children[i] = new Fib(1);
          children[i].fork();
        }
        for (Fib child : children) {
          child.join();
          result += child.result;
        }
      }
    }
  }

  /** Forks {@code others} more of itself, and waits until all have arrived. */
  private static final class Arrive extends RecursiveAction implements ForkJoinPool.ManagedBlocker {
    private final CountDownLatch everyone;
    private final int others;

    Arrive(CountDownLatch everyone, int others) {
      this.everyone = everyone;
      this.others = others;
    }

    @Override
    public boolean isReleasable() {
      return everyone.getCount() == 0;
    }

    @Override
    public boolean block() throws InterruptedException {
      everyone.await();
      return true;
    }

    @Override
    protected void compute() {
      for (int i = 0; i < others; i++) {
        new Arrive(everyone, 0).fork();
      }
      everyone.countDown();
      try {
        ForkJoinPool.managedBlock(this);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static final class Now extends RecursiveTask<Long> {
    @Override
    protected Long compute() {
      return System.nanoTime();
    }
  }

  private long count(Count task) {
    pool.invoke(task);
    return task.result;
  }

  private long integrate() {
    Integrate task = new Integrate(0, END, Integrate.height(0), Integrate.height(END));
    pool.invoke(task);
    return Math.round(task.area);
  }

  private long submitMany(final int submitters) throws InterruptedException {
    final AtomicInteger ran = new AtomicInteger();
    final CountDownLatch done = new CountDownLatch(1);
    final Runnable task =
        new Runnable() {
          @Override
          public void run() {
            if (ran.incrementAndGet() == SUBMISSIONS) {
              done.countDown();
            }
          }
        };
    for (int i = 0; i < submitters; i++) {
      new Thread() {
        @Override
        public void run() {
          for (int left = SUBMISSIONS / submitters; left > 0; left--) {
            pool.execute(task);
          }
        }
      }.start();
    }
    // The JDK can leave the last task queued (K2, K3), and a further submission frees it.
    while (!done.await(20, TimeUnit.MILLISECONDS)) {
      pool.execute(new Fib(1));
    }
    return ran.get();
  }

  private long roundTrips() {
    long sum = 0;
    for (int i = 0; i < ROUND_TRIPS; i++) {
      sum += count(new Fib(1));
    }
    return sum;
  }

  private long meet(int count) throws InterruptedException {
    CountDownLatch everyone = new CountDownLatch(count);
    ForkJoinPool fresh = new ForkJoinPool(threads);
    fresh.execute(new Arrive(everyone, count - 1));
    everyone.await();
    fresh.shutdown();
    fresh.awaitTermination(1, TimeUnit.MINUTES);
    return count - everyone.getCount();
  }

  private long rampUps() throws InterruptedException {
    long met = 0;
    for (int i = 0; i < RAMP_UPS; i++) {
      met += meet(threads);
    }
    return met / threads;
  }

  private long wakeUps() throws InterruptedException {
    long woken = 0;
    for (; woken < WAKE_UPS; woken++) {
      Thread.sleep(1);
      long submitted = System.nanoTime();
      measuredNanos += pool.invoke(new Now()) - submitted;
    }
    return woken;
  }

  private boolean givesRightResult(String workload) throws InterruptedException {
    switch (workload) {
      case "fib":
        return count(new Fib(32)) == 2_178_309;
      case "queens":
        return count(new Queens(0, 0, 0)) == 2680;
      case "skynet":
        return count(new Skynet(0, LEAVES)) == LEAVES * (LEAVES - 1) / 2;
      case "integrate":
        return integrate() == END * END * END * END / 4 + END * END / 2;
      case "submit":
        return submitMany(2) == SUBMISSIONS;
      case "roundTrip":
        return roundTrips() == ROUND_TRIPS;
      case "contended":
        return submitMany(8) == SUBMISSIONS;
      case "buried":
        return count(new Buried()) == BURIED_ROUNDS * BURIED_FORKS;
      case "blocking":
        return meet(BLOCKERS) == BLOCKERS;
      case "rampUp":
        return rampUps() == RAMP_UPS;
      case "wakeUp":
        return wakeUps() == WAKE_UPS;
      default:
        throw new IllegalArgumentException("no such workload: " + workload);
    }
  }

  private long bestNanos(String workload, double seconds) throws InterruptedException {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    long best = Long.MAX_VALUE;
    do {
      measuredNanos = 0;
      long start = System.nanoTime();
      if (!givesRightResult(workload)) {
        throw new IllegalStateException("wrong result");
      }
      best = Math.min(best, measuredNanos > 0 ? measuredNanos : System.nanoTime() - start);
    } while (System.nanoTime() < end);
    return best;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Bench bench = new Bench(Integer.parseInt(arguments[1]));
    double seconds = Double.parseDouble(arguments[2]);
    bench.bestNanos(arguments[0], seconds);
    System.out.println(bench.bestNanos(arguments[0], seconds) / 1e6);
  }
}
