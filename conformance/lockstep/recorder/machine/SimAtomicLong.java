package recorder.machine;

/** Stands in for the AtomicLong that holds JDK 8's steal count. */
public final class SimAtomicLong {
  private long value;

  public long get() {
    Machine.step("ldv").field(this, "value").value(value).end();
    return value;
  }

  public long getAndAdd(long delta) {
    Machine.step("add").field(this, "value").value(delta).value(value).end();
    value += delta;
    return value - delta;
  }
}
