import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/** The topics about how a task forks, joins and ends. */
class Tasks extends Examples {
  static final ThreadLocal<String> USER = new ThreadLocal<>();

  static int sumOf(List<ForkJoinTask<Integer>> parts, boolean isWrong) {
    int total = 0;
    if (isWrong) {  // join-order
      // Wrong: each join finds its task buried under the later forks.
      for (ForkJoinTask<Integer> part : parts) part.fork();
      for (ForkJoinTask<Integer> part : parts) total += part.join();
    } else {
      // Right: each join finds its task on top.
      for (ForkJoinTask<Integer> part : parts) part.fork();
      for (int i = parts.size() - 1; i >= 0; i--) total += parts.get(i).join();
    }
    return total;
  }

  public static String joinOrder(boolean isWrong) {
    List<ForkJoinTask<Integer>> parts = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      int next = i + 1;
      parts.add(ForkJoinTask.adapt(() -> next < 10 && !parts.get(next).isDone() ? 1 : 0));
    }
    int buried = new ForkJoinPool(1).invoke(ForkJoinTask.adapt(() -> sumOf(parts, isWrong)));
    return buried > 0 ? "digs" : "pops";
  }

  static String audit(String user) {
    return user == null ? "no user" : "the user";
  }

  public static String threadLocals(boolean isWrong) {
    ForkJoinPool pool = new ForkJoinPool(1);
    USER.set("ann");
    ForkJoinTask<String> task;
    if (isWrong) {  // thread-locals
      // Wrong: this reads the thread-local of whichever thread runs the task.
      task = pool.submit(() -> audit(USER.get()));
    } else {
      // Right: read it here, and pass the value.
      String user = USER.get();
      task = pool.submit(() -> audit(user));
    }
    return task.join();
  }

  static long sum(int[] values, int from, int to, boolean isWrong, AtomicInteger forks) {
    if (isWrong) {  // task-granularity
      // Wrong: compute() splits until there is a task for each element.
      if (to - from == 1) return values[from];
    } else {
      // Right: it stops at a threshold, and loops.
      if (to - from <= 1000) return Arrays.stream(values, from, to).asLongStream().sum();
    }
    int middle = (from + to) / 2;
    forks.incrementAndGet();
    ForkJoinTask<Long> left = ForkJoinTask.adapt(() -> sum(values, from, middle, isWrong, forks));
    left.fork();
    return sum(values, middle, to, isWrong, forks) + left.join();
  }

  public static String taskGranularity(boolean isWrong) {
    AtomicInteger forks = new AtomicInteger();
    new ForkJoinPool(2).submit(() -> sum(new int[4000], 0, 4000, isWrong, forks)).join();
    return forks + " forks";
  }

  public static String chaseLev(boolean isWrong) {
    AtomicInteger runs = new AtomicInteger();
    AtomicReferenceArray<Runnable> slots = new AtomicReferenceArray<>(1);
    slots.set(0, runs::incrementAndGet);
    int top = 1;
    Runnable task = slots.get(top - 1);
    slots.getAndSet(0, null).run();  // a thief comes in between
    if (isWrong) {  // chase-lev
      // Wrong: the owner trusts the indices, but a thief may have taken the task since.
      slots.set(top - 1, null);
      task.run();
    } else {
      // Right: the task belongs to whoever clears its slot.
      if (slots.compareAndSet(top - 1, task, null)) task.run();
    }
    return runs + " runs";
  }

  public static String cancelDoesNotInterrupt(boolean isWrong) {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch ended = new CountDownLatch(1);
    ForkJoinTask<?> search = new ForkJoinPool(1).submit(new RecursiveAction() {
      void step() {
        begun.countDown();
        LockSupport.parkNanos(10_000_000);
      }

      @Override
      protected void compute() {
        if (isWrong) {  // cancel-does-not-interrupt
          // Wrong: cancel(true) never interrupts this compute().
          while (!Thread.currentThread().isInterrupted()) step();
        } else {
          // Right: ask the task itself.
          while (!isCancelled()) step();
        }
        ended.countDown();
      }
    });
    await(begun);
    search.cancel(true);
    return happens(ended, !isWrong) ? "stops" : "runs on";
  }

  static class Buffer {
    final CountDownLatch closed = new CountDownLatch(1);

    void close() {
      closed.countDown();
    }
  }

  static void fill(Buffer buffer, ForkJoinTask<?> left, ForkJoinTask<?> right, boolean isWrong) {
    if (isWrong) {  // dangling-captures
      // Wrong: if left throws, the buffer is closed while right still uses it.
      try {
        ForkJoinTask.invokeAll(left, right);
      } finally {
        buffer.close();
      }
    } else {
      // Right: wait for both, and only then let an exception out.
      right.fork();
      left.quietlyInvoke();
      right.quietlyJoin();
      buffer.close();
      left.join();
      right.join();
    }
  }

  public static String danglingCaptures(boolean isWrong) {
    Buffer buffer = new Buffer();
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch ended = new CountDownLatch(1);
    boolean[] outlived = {false};
    ForkJoinTask<?> left = ForkJoinTask.adapt((Runnable) () -> {
      await(begun);
      throw new IllegalArgumentException();
    });
    ForkJoinTask<?> right = ForkJoinTask.adapt(() -> {
      begun.countDown();
      outlived[0] = happens(buffer.closed, isWrong);
      ended.countDown();
    });
    new ForkJoinPool(2).submit(() -> fill(buffer, left, right, isWrong));
    await(ended);
    return outlived[0] ? "outlives the buffer" : "ends first";
  }

  public static String pendingCount(boolean isWrong) {
    CountDownLatch firstEnded = new CountDownLatch(1);
    AtomicInteger scanned = new AtomicInteger();
    AtomicInteger scannedAtCompletion = new AtomicInteger();
    // The second name comes only when the first file's task has ended.
    List<String> files = new AbstractList<String>() {
      @Override
      public String get(int index) {
        if (index > 0) await(firstEnded);
        return "file";
      }

      @Override
      public int size() {
        return 3;
      }
    };
    class Scan extends CountedCompleter<Void> {
      private static final long serialVersionUID = 1;

      Scan(CountedCompleter<?> parent, String file) {
        super(parent);
      }

      @Override
      public void compute() {
        scanned.incrementAndGet();
        tryComplete();
        firstEnded.countDown();
      }
    }
    new ForkJoinPool(2).invoke(new CountedCompleter<Void>() {
      @Override
      public void compute() {
        if (isWrong) {  // pending-count
          // Wrong: a child that ends early finds the count at zero, and completes this task.
          for (String file : files) new Scan(this, file).fork();
          addToPendingCount(files.size());
          tryComplete();
        } else {
          // Right: count the children before any of them can end.
          addToPendingCount(files.size());
          for (String file : files) new Scan(this, file).fork();
          tryComplete();
        }
      }

      @Override
      public void onCompletion(CountedCompleter<?> caller) {
        scannedAtCompletion.compareAndSet(0, scanned.get());
      }
    });
    return "completes after " + scannedAtCompletion + " of 3";
  }
}
