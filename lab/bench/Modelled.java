import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;

/**
 * What `fjlab compare --cores` models, on a real JDK, in Java 7: the same trees of tasks, each of
 * which spins for its share of work, on a fresh pool whose workers have started and gone idle.
 *
 * <p>Usage: Modelled WORKLOAD SIZE WORK CORES PARALLELISM SECONDS. It warms up for that long and
 * measures for as long again. It prints the median nanoseconds of a run, and the tasks in one.
 */
@SuppressWarnings("serial")
public final class Modelled {
  private static final int SORT_LEAF = 1024;
  private static final int SORT_LEAF_PASSES = 10;

  private static double spinsPerUnit;
  private static volatile long never;

  private static void spin(long spins) {
    long bits = spins;
    for (long i = 0; i < spins; i++) {
      bits = (bits ^ (bits >>> 7)) * 31;
    }
    if (bits == -1) {
      never = bits;
    }
  }

  private static void spend(long units) {
    spin(Math.round(units * spinsPerUnit));
  }

  private static double nanosPerSpin() {
    long spins = 100_000;
    long best = Long.MAX_VALUE;
    for (int i = 0; i < 500; i++) {
      long start = System.nanoTime();
      spin(spins);
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / (double) spins;
  }

  /** Counts itself and those under it, which shows that the tree is the model's. */
  private static class Task extends RecursiveAction {
    long tasks = 1;

    void body() {}

    @Override
    protected final void compute() {
      spend(1);
      body();
    }

    final <T extends Task> T forked(T child) {
      child.fork();
      return child;
    }

    final void call(Task child) {
      child.compute();
      tasks += child.tasks;
    }

    final void await(Task child) {
      child.join();
      tasks += child.tasks;
    }

    final void awaitNewestFirst(List<Task> children) {
      for (int i = children.size() - 1; i >= 0; i--) {
        await(children.get(i));
      }
    }
  }

  private static Task sum(final int count) {
    return new Task() {
      @Override
      void body() {
        if (count > 3) {
          Task left = forked(sum((count + 1) / 2));
          Task right = forked(sum(count / 2));
          await(left);
          await(right);
        }
      }
    };
  }

  private static Task fib(final int index) {
    return new Task() {
      @Override
      void body() {
        if (index >= 2) {
          Task larger = forked(fib(index - 1));
          call(fib(index - 2));
          await(larger);
        }
      }
    };
  }

  private static Task queens(final int columns, final int rising, final int falling) {
    return new Task() {
      @Override
      void body() {
        List<Task> children = new ArrayList<>();
        for (int free = ~(columns | rising | falling); free != 0; free &= free - 1) {
          int square = free & -free;
          children.add(
              forked(queens(columns | square, (rising | square) << 1, (falling | square) >>> 1)));
        }
        awaitNewestFirst(children);
      }
    };
  }

  private static Task sort(final int count) {
    return new Task() {
      @Override
      void body() {
        if (count <= SORT_LEAF) {
          spend(SORT_LEAF_PASSES * count);
          return;
        }
        Task low = forked(sort(count / 2));
        call(sort(count - count / 2));
        await(low);
        spend(count);
      }
    };
  }

  private static Task unbalanced(final int leaves) {
    return new Task() {
      @Override
      void body() {
        if (leaves > 1) {
          int few = (leaves - 1) / 10 + 1;
          Task most = forked(unbalanced(leaves - few));
          call(unbalanced(few));
          await(most);
        }
      }
    };
  }

  private static final class Sleeper extends Task implements ForkJoinPool.ManagedBlocker {
    @Override
    public boolean isReleasable() {
      return false;
    }

    @Override
    public boolean block() throws InterruptedException {
      Thread.sleep(10);
      return true;
    }

    @Override
    void body() {
      try {
        ForkJoinPool.managedBlock(this);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static Task sleepers(final int count) {
    return new Task() {
      @Override
      void body() {
        List<Task> children = new ArrayList<>();
        for (int i = 0; i < count; i++) {
          children.add(forked(new Sleeper()));
        }
        awaitNewestFirst(children);
      }
    };
  }

  private static Task rootOf(String workload, int size) {
    switch (workload) {
      case "sum":
        return sum(size);
      case "fib":
        return fib(size);
      case "queens":
        return queens(-1 << size, 0, 0);
      case "sort":
        return sort(size);
      case "unbalanced":
        return unbalanced(size);
      case "blocking":
        return sleepers(size);
      default:
        throw new IllegalArgumentException("no such workload: " + workload);
    }
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ForkJoinPool idlePool(int parallelism) throws InterruptedException {
    ForkJoinPool pool = new ForkJoinPool(parallelism);
    final CountDownLatch release = new CountDownLatch(1);
    for (int i = 0; i < parallelism; i++) {
      final CountDownLatch arrived = new CountDownLatch(1);
      pool.execute(
          new Task() {
            @Override
            void body() {
              arrived.countDown();
              Modelled.await(release);
            }
          });
      arrived.await(1, TimeUnit.SECONDS);
    }
    release.countDown();
    return pool;
  }

  /** An outside thread that gives the pool its work. */
  private static final class Client extends Thread {
    ForkJoinPool pool;
    CountDownLatch go;
    String workload;
    int size;
    long begun;
    long ended;
    final Task tally = new Task();

    @Override
    public void run() {
      pool.invoke(new Task());
      await(go);
      begun = System.nanoTime();
      if (workload.equals("submitters")) {
        List<Task> submitted = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
          spend(1);
          submitted.add(new Task());
          pool.execute(submitted.get(i));
        }
        tally.awaitNewestFirst(submitted);
      } else {
        Task root = rootOf(workload, size);
        pool.execute(root);
        tally.await(root);
      }
      ended = System.nanoTime();
    }
  }

  private static long tasksOfLastRun;

  /** Null if the JDK has left a task queued (K2, K3), which the port's repairs never do. */
  private static Long nanosOfOneRun(String workload, int size, int cores, int parallelism)
      throws InterruptedException {
    ForkJoinPool pool = idlePool(parallelism);
    CountDownLatch go = new CountDownLatch(1);
    Client[] clients = new Client[workload.equals("submitters") ? Math.max(cores / 2, 1) : 1];
    for (int i = 0; i < clients.length; i++) {
      clients[i] = new Client();
      clients[i].pool = pool;
      clients[i].go = go;
      clients[i].workload = workload;
      clients[i].size = size;
      clients[i].setDaemon(true);
      clients[i].start();
    }
    Thread.sleep(2);
    go.countDown();
    long begun = Long.MAX_VALUE;
    long ended = Long.MIN_VALUE;
    long tasks = 0;
    for (Client client : clients) {
      client.join(5000);
      if (client.isAlive()) {
        return null;
      }
      begun = Math.min(begun, client.begun);
      ended = Math.max(ended, client.ended);
      tasks += client.tally.tasks - 1;
    }
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.MINUTES);
    tasksOfLastRun = tasks;
    return ended - begun;
  }

  public static void main(String[] arguments) throws InterruptedException {
    int size = Integer.parseInt(arguments[1]);
    spinsPerUnit = Double.parseDouble(arguments[2]) / nanosPerSpin();
    int cores = Integer.parseInt(arguments[3]);
    int parallelism = Integer.parseInt(arguments[4]);
    List<Long> times = new ArrayList<>();
    for (int half = 0; half < 2; half++) {
      times.clear();
      long end = System.nanoTime() + (long) (Double.parseDouble(arguments[5]) * 1e9);
      while (times.isEmpty() || System.nanoTime() < end) {
        Long nanos = nanosOfOneRun(arguments[0], size, cores, parallelism);
        if (nanos != null) {
          times.add(nanos);
        }
      }
    }
    Collections.sort(times);
    System.out.println(times.get(times.size() / 2) + " " + tasksOfLastRun);
  }
}
