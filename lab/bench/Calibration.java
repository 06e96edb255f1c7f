import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Measures the parameters of fjlab's model of cores on this machine, with programs that use no pool.
 * It prints a name and a number of nanoseconds on each line. Each is a median.
 */
public final class Calibration {
  private static final int SAMPLES = 101;
  private static final int ROUNDS = 20_000;

  private static final class Link {
    volatile Link next = this;
  }

  private interface Trial {
    double nanos() throws InterruptedException;
  }

  private static double median(List<Double> values) {
    Collections.sort(values);
    return values.get(values.size() / 2);
  }

  /** The first half of the trials only warms the JVM up. */
  private static double median(Trial trial) throws InterruptedException {
    List<Double> values = new ArrayList<>();
    for (int i = 0; i < 2 * SAMPLES; i++) {
      values.add(trial.nanos());
    }
    return median(values.subList(SAMPLES, values.size()));
  }

  /** Each load needs the one before it, as most of a pool's do. */
  private static double hit() {
    Link link = new Link();
    long start = System.nanoTime();
    for (int i = 0; i < ROUNDS; i++) {
      link = link.next;
    }
    return (System.nanoTime() - start) / (double) ROUNDS;
  }

  private static double locked(AtomicLong word) {
    word.set(0);
    long start = System.nanoTime();
    for (int i = 0; i < ROUNDS; i++) {
      word.compareAndSet(i, i + 1);
    }
    return (System.nanoTime() - start) / (double) ROUNDS;
  }

  private static void takeTurns(AtomicLong turn, int first, int last) {
    for (int own = first; own <= last; own += 2) {
      while (turn.get() != own) {
        // The other thread has a core of its own.
      }
      turn.lazySet(own + 1);
    }
  }

  /** A turn moves the line twice: once to be written, and once to be read. */
  private static double transfer() throws InterruptedException {
    AtomicLong turn = new AtomicLong();
    int turns = ROUNDS / 10;
    Thread other = new Thread(() -> takeTurns(turn, 1, turns));
    other.start();
    takeTurns(turn, 0, 2);
    long start = System.nanoTime();
    takeTurns(turn, 4, turns);
    long elapsed = System.nanoTime() - start;
    other.join();
    return elapsed / (2.0 * (turns - 4));
  }

  /** Unparks a thread that has just parked. Gives the time until it runs, or that of the call. */
  private static double unpark(boolean untilItRuns) throws InterruptedException {
    AtomicLong ranAt = new AtomicLong();
    Thread sleeper =
        new Thread(
            () -> {
              LockSupport.park();
              ranAt.set(System.nanoTime());
            });
    sleeper.start();
    while (sleeper.isAlive() && sleeper.getState() != Thread.State.WAITING) {
      Thread.yield();
    }
    // The state changes before the kernel has put the thread to sleep.
    for (long asleep = System.nanoTime() + 50_000; System.nanoTime() < asleep; ) {
      Thread.yield();
    }
    long start = System.nanoTime();
    LockSupport.unpark(sleeper);
    long returned = System.nanoTime();
    while (ranAt.get() == 0) {
      Thread.yield();
    }
    sleeper.join();
    return (untilItRuns ? ranAt.get() : returned) - start;
  }

  private static double start() throws InterruptedException {
    Thread thread = new Thread(() -> {});
    long start = System.nanoTime();
    thread.start();
    long elapsed = System.nanoTime() - start;
    thread.join();
    return elapsed;
  }

  /** Two threads spin for each core, and note how long each ran before a gap in its clock. */
  private static double slice(int cores) throws InterruptedException {
    List<Double> turns = Collections.synchronizedList(new ArrayList<>());
    long end = System.nanoTime() + 500_000_000;
    Runnable spin =
        () -> {
          long begun = System.nanoTime();
          for (long last = begun, now; last < end; last = now) {
            now = System.nanoTime();
            if (now - last > 200_000 || now >= end) {
              turns.add((double) (last - begun));
              begun = now;
            }
          }
        };
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 2 * cores; i++) {
      threads.add(new Thread(spin));
      threads.get(i).start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    return median(turns);
  }

  public static void main(String[] arguments) throws InterruptedException {
    int cores = Integer.parseInt(arguments[0]);
    AtomicLong word = new AtomicLong();
    System.out.println("hit " + median(Calibration::hit));
    System.out.println("locked " + median(() -> locked(word)));
    if (cores > 1) {
      System.out.println("transfer " + median(Calibration::transfer));
    }
    System.out.println("syscall " + median(() -> unpark(false)));
    System.out.println("wake " + median(() -> unpark(true)));
    System.out.println("start " + median(Calibration::start));
    System.out.println("slice " + slice(cores));
  }
}
