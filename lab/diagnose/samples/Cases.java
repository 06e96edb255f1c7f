import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinPool.ForkJoinWorkerThreadFactory;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * Puts pools in the state that the method named by its argument describes. Then it answers each
 * line of input with their toString(), on one line, and the end of the input with each thread's
 * ThreadInfo. It has no lambdas, so that JDK 7 can run it.
 */
public class Cases {
  static final List<ForkJoinPool> pools = new ArrayList<>();
  static final CountDownLatch never = new CountDownLatch(1);
  static final CountDownLatch secondLook = new CountDownLatch(1);
  static final Object monitor = new Object();
  static final ReentrantLock lock = new ReentrantLock();
  static final int JAVA =
      Integer.parseInt(System.getProperty("java.specification.version").replace("1.", ""));
  static volatile long counter;

  public static void main(String[] arguments) throws Exception {
    Cases.class.getDeclaredMethod(arguments[0]).invoke(null);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (int look = 1; input.readLine() != null; look++) {
      if (look == 2) secondLook.countDown();
      Thread.sleep(400);
      System.out.println(pools);
    }
    for (ThreadInfo thread : ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)) {
      System.out.print(thread);
    }
    Runtime.getRuntime().halt(0);
  }

  // Healthy pools

  static void unused() { pool(4); }

  static void idle() throws Exception { startAll(pool(4)); }

  static void wide() throws Exception { startAll(pool(32)); }

  static void busy() throws Exception { give(pool(2), 10, Work.COMPUTE); }

  static void recursive() { pool(3).execute(new Tree(60, false)); }

  static void joining() { pool(2).execute(joinOfStolen(Work.COMPUTE)); }

  static void joiningManaged() { pool(2).execute(joinOfStolen(Work.MANAGED)); }

  static void managed() throws Exception { give(pool(2), 4, Work.MANAGED); }

  static void futureJoin() throws Exception { give(pool(2), 3, Work.FUTURE); }

  static void partlyBlocked() throws Exception { give(startAll(pool(4)), 2, Work.LATCH); }

  static void contended() throws Exception { give(pool(3), 3, Work.COMPUTE_LOCKED); }

  static void recovered() throws Exception { give(pool(2), 5, Work.UNTIL_SECOND_LOOK); }

  static void terminated() throws Exception { startAll(pool(2)).shutdown(); }

  static void otherPool() {
    final ForkJoinPool inner = pool(1);
    pool(2).execute(new Task() {
      @Override void run() { inner.invoke(task(Work.COMPUTE)); }
    });
  }

  static void parallelStream() {
    pools.add(ForkJoinPool.commonPool());
    new Thread("caller") {
      @Override public void run() { Streams.each(Work.COMPUTE); }
    }.start();
  }

  static void carriersIdle() throws Exception { virtual(20, Work.LATCH); }

  static void carriersBusy() throws Exception { virtual(2, Work.COMPUTE); }

  static void largeCore() throws Exception { startAll(tuned(2, 9, 1, 60_000)); }

  static void joinOfOtherPool() {
    final ForkJoinPool inner = pool(1);
    pool(2).execute(new Task() {
      @Override void run() { inner.submit(runnable(task(Work.SLEEP_MANAGED))).join(); }
    });
  }

  static void futureOfTimer() throws Exception {
    Executors.newScheduledThreadPool(1).schedule(runnable(task(Work.NAP)), 1, TimeUnit.HOURS);
    orphanFuture();
  }

  // Healthy pools, in which a worker waits for an owner that will go on

  static void ownerSleeps() throws Exception { holdMonitor(task(Work.SLEEP)); }

  static void ownerHasTimeout() throws Exception { holdMonitor(task(Work.TIMED_LATCH)); }

  static void ownerAwaitsExecutor() throws Exception {
    holdMonitor(getOf(Executors.newSingleThreadExecutor().submit(runnable(task(Work.SLEEP)))));
  }

  static void ownerAwaitsWorker() throws Exception {
    holdMonitor(getOf(pool(1).submit(task(Work.SLEEP_MANAGED))));
  }

  static void ownerJoinsSleeper() throws Exception {
    holdMonitor(joinOf(outside(task(Work.SLEEP))));
  }

  /** The dump says that the caller has locked the monitor, which its wait has given up. */
  static void ownerInWait() throws Exception {
    outside(new Task() {
      @Override void run() throws Exception {
        lock.lock();
        synchronized (monitor) { monitor.wait(); }
      }
    });
    ForkJoinPool pool = startAll(pool(4));
    pool.execute(new Task() {
      @Override void run() throws Exception {
        synchronized (monitor) { Work.SLEEP.perform(); }
      }
    });
    give(pool, 1, Work.LOCK);
    give(pool, 1, Work.SLEEP_LOCKED);
  }

  static void slowInitialiser() throws Exception {
    outside(task(Work.PINNED));
    give(startAll(pool(3)), 2, Work.PINNED);
  }

  static void tryLockCycle() throws Exception { crossLocks(3600); }

  // Deadlocks, each beside an idle worker

  static void reentrantCycle() throws Exception { crossLocks(0); }

  static void classCycle() throws Exception {
    ForkJoinPool pool = startAll(pool(3));
    give(pool, 1, Work.HEN);
    give(pool, 1, Work.EGG);
  }

  static void subclassCycle() throws Exception {
    ForkJoinPool pool = startAll(pool(3));
    give(pool, 1, Work.BASE);
    give(pool, 1, Work.DERIVED);
  }

  /** A second pool has a task that can go on. */
  static void initialiserStream() throws Exception {
    give(pool(1), 1, Work.SLEEP_MANAGED);
    pools.add(startAll(ForkJoinPool.commonPool()));
    outside(task(Work.SQUARES));
  }

  static void monitorAcrossLatch() throws Exception { holdMonitor(task(Work.LATCH)); }

  static void monitorAcrossFuture() throws Exception { holdMonitor(task(Work.FUTURE)); }

  static void monitorAcrossThreadJoin() throws Exception {
    startAll(pool(2)).execute(new Task() {
      @Override void run() throws Exception {
        synchronized (monitor) { outside(task(Work.SLEEP_LOCKED)).join(); }
      }
    });
  }

  static void cycleOutsidePool() throws Exception {
    startAll(pool(2));
    outside(task(Work.HEN));
    outside(task(Work.EGG));
  }

  // Blocked workers

  static void latch() throws Exception { give(pool(4), 10, Work.LATCH); }

  static void socket() throws Exception { give(pool(2), 5, Work.SOCKET); }

  static void monitor() throws Exception { give(pool(3), 5, Work.SLEEP_LOCKED); }

  /** The third worker is idle. */
  static void lockCycle() throws Exception {
    final CyclicBarrier eachHasOne = new CyclicBarrier(2);
    final Object[] locks = {new Object(), new Object()};
    ForkJoinPool pool = startAll(pool(3));
    for (int i = 0; i < 2; i++) {
      final int first = i;
      pool.execute(new Task() {
        @Override void run() throws Exception {
          synchronized (locks[first]) {
            eachHasOne.await();
            synchronized (locks[1 - first]) { counter++; }
          }
        }
      });
      Thread.sleep(10);
    }
  }

  static void slow() throws Exception { give(pool(2), 200, Work.NAP); }

  static void joiningBlocked() throws Exception {
    ForkJoinPool pool = pool(2);
    pool.execute(joinOfStolen(Work.LATCH));
    Thread.sleep(200);
    give(pool, 4, Work.LATCH);
  }

  static void common() throws Exception {
    pools.add(ForkJoinPool.commonPool());
    give(ForkJoinPool.commonPool(), 8, Work.SLEEP);
  }

  static void several() throws Exception {
    give(pool(2, named("billing \"eu\" <b>`x`-")), 4, Work.SLEEP);
    give(pool(1, named("render-")), 1, Work.COMPUTE);
    startAll(pool(3));
  }

  static void classInit() { outside(task(Work.TABLE)); }

  static void carriersPinned() throws Exception { virtual(4, Work.PINNED); }

  // Work that nobody takes

  /** With no waiter in ctl and no room for a worker, the submission signals nobody. */
  static void lostSignal() throws Exception {
    ForkJoinPool pool = startAll(pool(4));
    long ctl = ctl().getLong(pool);
    ctl().setLong(pool, JAVA >= 21 ? 4L << 48 | 4L << 32 : 0);
    ForkJoinTask<?> task = pool.submit(task(Work.NAP));
    ctl().setLong(pool, ctl);
    awaitOutside(task);
  }

  /** K5. JDK 7 and 11 lack it, and there the only worker blocks without a spare. */
  static void spareGone() throws Exception {
    ForkJoinPool pool = JAVA == 7 ? pool(1, limited(1)) : JAVA == 8 ? pool(1)
        : tuned(1, 0, JAVA == 11 ? 0 : 1, 200);
    give(pool, 1, Work.MANAGED);
    Thread.sleep(JAVA == 8 ? 5000 : 1000);
    give(pool, 1, Work.NAP);
  }

  /** K5 on JDK 8, with no wait for a timeout. */
  static void managedTrickle() throws Exception { give(pool(2), 10, Work.MANAGED); }

  static void neverSubmitted() throws Exception {
    startAll(pool(2));
    startAll(pool(2));
    awaitOutside(task(Work.NAP));
  }

  static void nullFactory() { awaitOutside(pool(2, limited(0)).submit(task(Work.NAP))); }

  static void commonOfZero() throws Exception {
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "0");
    pools.add(ForkJoinPool.commonPool());
    give(ForkJoinPool.commonPool(), 1, Work.NAP);
  }

  // Wrong counts

  static void overwrittenCtl() throws Exception {
    ForkJoinPool pool = startAll(pool(2));
    ctl().setLong(pool, ctl().getLong(pool) + (100L << 48));
  }

  /** K6. */
  static void refusedSpare() throws Exception { give(pool(1, limited(1)), 1, Work.MANAGED); }

  // Too many threads

  static void manyManaged() { forkMany(null); }

  static void joinOrder() { pool(2).execute(new Tree(11, true)); }

  static void manyJoins() { forkMany(task(Work.NAP)); }

  // Joins that cannot end

  static void joinCycle() {
    final CyclicBarrier started = new CyclicBarrier(2);
    final Task[] tasks = new Task[2];
    for (int i = 0; i < 2; i++) {
      final int other = 1 - i;
      tasks[i] = new Task() {
        @Override void run() throws Exception {
          started.await();
          tasks[other].join();
        }
      };
    }
    ForkJoinPool pool = pool(2);
    for (Task task : tasks) pool.execute(task);
  }

  static void neverForked() {
    awaitOutside(pool(2).submit(new Task() {
      @Override void run() { task(Work.NAP).join(); }
    }));
  }

  static void orphanFuture() throws Exception {
    give(startAll(pool(2)), 1, Work.FUTURE);
    outside(task(Work.FUTURE));
  }

  /** No dump shows who holds a read lock. */
  static void upgradedLock() throws Exception {
    awaitOutside(startAll(pool(2)).submit(new Task() {
      @Override void run() {
        ReentrantReadWriteLock both = new ReentrantReadWriteLock();
        both.readLock().lock();
        both.writeLock().lock();
      }
    }));
  }

  static void monitorAcrossJoin() {
    pool(2).execute(new Task() {
      @Override void run() throws Exception {
        synchronized (monitor) { joinOfStolen(Work.SLEEP_LOCKED).run(); }
      }
    });
  }

  static void lockAcrossJoin() {
    pool(2).execute(new Task() {
      @Override void run() throws Exception {
        lock.lock();
        joinOfStolen(Work.LOCK).run();
      }
    });
  }

  /** K10. */
  static void blockWhileStopping() throws Exception {
    final ForkJoinPool pool = pool(1);
    pool.execute(new Task() {
      @Override void run() throws Exception {
        pool.shutdownNow();
        Work.MANAGED.perform();
      }
    });
  }

  // What the cases are made of

  enum Work {
    COMPUTE, COMPUTE_LOCKED, LATCH, UNTIL_SECOND_LOOK, SLEEP, SLEEP_LOCKED, NAP, LOCK, SOCKET,
    MANAGED, SLEEP_MANAGED, TIMED_LATCH, FUTURE, PINNED, HEN, EGG, BASE, DERIVED, SQUARES, TABLE;

    void perform() throws Exception {
      switch (this) {
        case COMPUTE: while (counter >= 0) counter++; break;
        case COMPUTE_LOCKED: synchronized (monitor) { COMPUTE.perform(); } break;
        case LATCH: never.await(); break;
        case UNTIL_SECOND_LOOK: secondLook.await(); break;
        case SLEEP: Thread.sleep(600_000); break;
        case SLEEP_LOCKED: synchronized (monitor) { SLEEP.perform(); } break;
        case NAP: Thread.sleep(150); break;
        case LOCK: lock.lock(); break;
        case SOCKET: new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept(); break;
        case MANAGED: ForkJoinPool.managedBlock(new Blocker(LATCH)); break;
        case SLEEP_MANAGED: ForkJoinPool.managedBlock(new Blocker(SLEEP)); break;
        case TIMED_LATCH: never.await(1, TimeUnit.HOURS); break;
        case FUTURE: new CompletableFuture<Void>().join(); break;
        case PINNED: Sleeper.touch(); break;
        case HEN: Hen.touch(); break;
        case EGG: Egg.touch(); break;
        case BASE: Base.touch(); break;
        case DERIVED: Derived.touch(); break;
        case SQUARES: Squares.touch(); break;
        default: Table.touch();
      }
    }
  }

  abstract static class Task extends RecursiveAction {
    private static final long serialVersionUID = 1;

    abstract void run() throws Exception;

    @Override protected void compute() {
      try {
        run();
      } catch (Exception error) {
        throw new IllegalStateException(error);
      }
    }
  }

  static class Blocker implements ForkJoinPool.ManagedBlocker {
    final Work work;

    Blocker(Work work) { this.work = work; }

    @Override public boolean isReleasable() { return false; }

    @Override public boolean block() throws InterruptedException {
      if (work == Work.SLEEP) Thread.sleep(600_000); else never.await();
      return true;
    }
  }

  static class Tree extends Task {
    private static final long serialVersionUID = 1;
    final int depth;
    final boolean joinsOldestFirst;

    Tree(int depth, boolean joinsOldestFirst) {
      this.depth = depth;
      this.joinsOldestFirst = joinsOldestFirst;
    }

    @Override void run() throws Exception {
      if (depth == 0) {
        if (joinsOldestFirst) Work.COMPUTE.perform();
        return;
      }
      Tree left = new Tree(depth - 1, joinsOldestFirst);
      Tree right = new Tree(depth - 1, joinsOldestFirst);
      left.fork();
      if (joinsOldestFirst) right.fork(); else right.invoke();
      left.join();
      right.join();
    }
  }

  /** Its initialiser waits for workers, which wait for the class. */
  static class Table {
    static {
      ForkJoinPool pool = pool(2);
      pool.execute(task(Work.TABLE));
      pool.invoke(task(Work.TABLE));
    }

    static void touch() {}
  }

  /** A virtual thread cannot leave its carrier inside an initialiser, or while it waits for one. */
  static class Sleeper {
    static { task(Work.SLEEP).compute(); }

    static void touch() {}
  }

  static class Hen {
    static { task(Work.NAP).compute(); Egg.touch(); }

    static void touch() {}
  }

  static class Egg {
    static { task(Work.NAP).compute(); Hen.touch(); }

    static void touch() {}
  }

  static class Base {
    static { task(Work.NAP).compute(); Derived.touch(); }

    static void touch() {}
  }

  static class Derived extends Base {
    static void touch() {}
  }

  /** The nap lets a worker take the stream's other half. */
  static class Squares {
    static {
      Arrays.stream(new int[2]).parallel().forEach(new IntConsumer() {
        @Override public void accept(int index) { task(Work.NAP).compute(); touch(); }
      });
    }

    static void touch() {}
  }

  static class Streams {
    static void each(final Work work) {
      Arrays.stream(new int[2]).parallel().forEach(new IntConsumer() {
        @Override public void accept(int index) { task(work).compute(); }
      });
    }
  }

  static Task task(final Work work) {
    return new Task() {
      @Override void run() throws Exception { work.perform(); }
    };
  }

  static Runnable runnable(final Task task) {
    return new Runnable() {
      @Override public void run() { task.compute(); }
    };
  }

  static Task getOf(final Future<?> future) {
    return new Task() {
      @Override void run() throws Exception { future.get(); }
    };
  }

  static Task joinOf(final Thread thread) {
    return new Task() {
      @Override void run() throws Exception { thread.join(); }
    };
  }

  /** Two of three workers need the monitor, which a caller holds while it does `meanwhile`. */
  static void holdMonitor(final Task meanwhile) throws Exception {
    outside(new Task() {
      @Override void run() throws Exception {
        synchronized (monitor) { meanwhile.run(); }
      }
    });
    give(startAll(pool(3)), 2, Work.SLEEP_LOCKED);
  }

  /** A worker and a caller each hold one lock and ask for the other, with a timeout unless 0. */
  static void crossLocks(final int seconds) throws Exception {
    final CyclicBarrier eachHasOne = new CyclicBarrier(2);
    final ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
    for (int i = 0; i < 2; i++) {
      final int first = i;
      Task task = new Task() {
        @Override void run() throws Exception {
          locks[first].lock();
          eachHasOne.await();
          if (seconds == 0) locks[1 - first].lock();
          else locks[1 - first].tryLock(seconds, TimeUnit.SECONDS);
        }
      };
      if (i == 0) outside(task); else startAll(pool(2)).execute(task);
    }
  }

  /** Each of 40 tasks joins `awaited` or, if there is none, waits in managedBlock. */
  static void forkMany(final Task awaited) {
    pool(2).execute(new Task() {
      @Override void run() {
        for (int i = 0; i < 40; i++) {
          new Task() {
            @Override void run() throws Exception {
              if (awaited == null) Work.MANAGED.perform(); else awaited.join();
            }
          }.fork();
        }
      }
    });
  }

  static Task joinOfStolen(final Work work) {
    final CountDownLatch stolen = new CountDownLatch(1);
    final Task child = new Task() {
      @Override void run() throws Exception {
        stolen.countDown();
        work.perform();
      }
    };
    return new Task() {
      @Override void run() throws Exception {
        child.fork();
        stolen.await();
        child.join();
      }
    };
  }

  static ForkJoinPool pool(int parallelism) {
    return pool(parallelism, ForkJoinPool.defaultForkJoinWorkerThreadFactory);
  }

  static ForkJoinPool pool(int parallelism, ForkJoinWorkerThreadFactory factory) {
    pools.add(new ForkJoinPool(parallelism, factory, null, false));
    return pools.get(pools.size() - 1);
  }

  static ForkJoinPool tuned(int parallelism, int corePoolSize, int minimumRunnable,
      long keepAlive) throws Exception {
    pools.add(ForkJoinPool.class.getConstructor(int.class, ForkJoinWorkerThreadFactory.class,
        Thread.UncaughtExceptionHandler.class, boolean.class, int.class, int.class, int.class,
        Predicate.class, long.class, TimeUnit.class).newInstance(parallelism,
        ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, false, corePoolSize, 256,
        minimumRunnable, null, keepAlive, TimeUnit.MILLISECONDS));
    return pools.get(0);
  }

  static ForkJoinWorkerThreadFactory named(String prefix) { return factory(prefix, 100); }

  static ForkJoinWorkerThreadFactory limited(int threads) { return factory(null, threads); }

  static ForkJoinWorkerThreadFactory factory(final String prefix, final int most) {
    final AtomicInteger made = new AtomicInteger();
    return new ForkJoinWorkerThreadFactory() {
      @Override public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
        if (made.get() >= most) return null;
        int number = made.incrementAndGet();
        ForkJoinWorkerThread thread = new ForkJoinWorkerThread(pool) {};
        if (prefix != null) thread.setName(prefix + number);
        return thread;
      }
    };
  }

  /** One at a time, since later JDKs send one signal for a burst. */
  static void give(ForkJoinPool pool, int count, Work work) throws Exception {
    for (int i = 0; i < count; i++) {
      pool.execute(task(work));
      if (i < 40) Thread.sleep(10);
    }
  }

  static ForkJoinPool startAll(ForkJoinPool pool) throws Exception {
    final CountDownLatch started = new CountDownLatch(pool.getParallelism());
    for (int i = 0; i < pool.getParallelism(); i++) {
      pool.submit(new Callable<Void>() {
        @Override public Void call() throws Exception {
          started.countDown();
          started.await();
          return null;
        }
      });
      Thread.sleep(10);
    }
    started.await();
    Thread.sleep(200);
    return pool;
  }

  static Thread outside(Task task) {
    Thread thread = new Thread(runnable(task), "caller");
    thread.start();
    return thread;
  }

  static void awaitOutside(final ForkJoinTask<?> task) {
    outside(new Task() {
      @Override void run() { task.join(); }
    });
  }

  static void virtual(int count, final Work work) throws Exception {
    for (int i = 0; i < count; i++) {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, runnable(task(work)));
    }
  }

  static Field ctl() throws Exception {
    Field field = ForkJoinPool.class.getDeclaredField("ctl");
    field.setAccessible(true);
    return field;
  }
}
