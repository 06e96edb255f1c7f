package recorder.machine;

/** Stands in for JDK 7's submission lock, which with its one condition amounts to a monitor. */
public final class SimLock {
  /** Stands in for Condition. */
  public interface Condition {
    void signalAll();

    long awaitNanos(long nanos) throws InterruptedException;
  }

  /** Stands in for LockSupport. */
  public static final class Support {
    private Support() {}

    public static void park(Object blocker) {
      parkNanos(blocker, 0);
    }

    public static void parkNanos(Object blocker, long nanos) {
      Machine.running().park(nanos);
    }
  }

  /** Stands in for the exception table's lock. One thread runs at a time, so none is needed. */
  public static final class Absent {
    public void lock() {}

    public boolean tryLock() {
      return true;
    }

    public void unlock() {}
  }

  public void lock() {
    Hooks.lock(this);
  }

  public void unlock() {
    Hooks.unlock(this);
  }

  public Condition newCondition() {
    return new Condition() {
      @Override
      public void signalAll() {
        Hooks.notifyAll(SimLock.this);
      }

      @Override
      public long awaitNanos(long nanos) throws InterruptedException {
        long deadline = Hooks.nanoTime() + nanos;
        Machine.monitor(SimLock.this).await(nanos);
        return deadline - Hooks.nanoTime();
      }
    };
  }
}
