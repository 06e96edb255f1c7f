package recorder.machine;

/** The same steps as forkjoin::Latch. */
public final class Latch {
  private int count;

  public Latch(int count) {
    this.count = count;
  }

  public void countDown() {
    Hooks.lock(this);
    if (count == 1) {
      Hooks.notifyAll(this);
    }
    count = Math.max(0, count - 1);
    Hooks.unlock(this);
  }

  public int getCount() {
    Hooks.lock(this);
    int seen = count;
    Hooks.unlock(this);
    return seen;
  }

  public void await() throws InterruptedException {
    if (SimThread.interrupted()) {
      throw new InterruptedException();
    }
    Hooks.lock(this);
    try {
      while (count > 0) {
        Hooks.wait(this);
      }
    } finally {
      Hooks.unlock(this);
    }
  }

  public void awaitUninterruptibly() {
    boolean interrupted = false;
    Hooks.lock(this);
    while (count > 0) {
      try {
        Hooks.wait(this);
      } catch (InterruptedException keptForLater) {
        interrupted = true;
      }
    }
    Hooks.unlock(this);
    if (interrupted) {
      SimThread.currentThread().interrupt();
    }
  }
}
