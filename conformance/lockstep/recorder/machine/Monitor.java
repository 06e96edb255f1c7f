package recorder.machine;

import java.util.HashSet;
import java.util.Set;

/** An object's monitor. Neither JDK's pool enters one twice. */
final class Monitor {
  private final Object object;
  private final Set<SimThread> unsignalled = new HashSet<>();
  private boolean held;

  Monitor(Object object) {
    this.object = object;
  }

  void lock() {
    Machine.turnWhen(() -> !held);
    Machine.line("lock").value(object).end();
    held = true;
  }

  /** Never throws, because the handler that javac puts around an unlock covers itself. */
  void unlock() {
    try {
      Machine.step("unlock").value(object).end();
    } catch (Machine.Abort repeatedAtTheNextStep) {
      return;
    }
    held = false;
  }

  void signalAll() {
    Machine.step("notify").value(object).end();
    unsignalled.clear();
  }

  /** A signal beats an interrupt, which then stays pending. */
  void await(long nanos) throws InterruptedException {
    SimThread self = Machine.running();
    Machine.step("wait").value(object).value(nanos).end();
    held = false;
    unsignalled.add(self);
    self.suspend(
        nanos, () -> !held && (!unsignalled.contains(self) || self.interrupted || self.isDue()));
    held = true;

    boolean signalled = !unsignalled.remove(self);
    String cause = signalled ? "signal" : self.interrupted ? "intr" : "timeout";
    Machine.line("wake").value(object).value(cause).end();
    if (cause.equals("intr")) {
      self.interrupted = false;
      throw new InterruptedException();
    }
  }
}
