package recorder.machine;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Stands in for sun.misc.Unsafe. An offset is an array index, or the number of a field. */
public final class SimUnsafe {
  private static final SimUnsafe INSTANCE = new SimUnsafe();

  private final List<Field> fields = new ArrayList<>();

  private SimUnsafe() {}

  public static SimUnsafe getUnsafe() {
    return INSTANCE;
  }

  public long objectFieldOffset(Field field) {
    field.setAccessible(true);
    fields.add(field);
    return fields.size() - 1;
  }

  public int arrayBaseOffset(Class<?> type) {
    return 0;
  }

  public int arrayIndexScale(Class<?> type) {
    return 1;
  }

  public Object getObject(Object owner, long offset) {
    return load("ld", owner, offset);
  }

  public Object getObjectVolatile(Object owner, long offset) {
    return load("ldv", owner, offset);
  }

  public void putInt(Object owner, long offset, int value) {
    store("st", owner, offset, value);
  }

  public void putIntVolatile(Object owner, long offset, int value) {
    store("stv", owner, offset, value);
  }

  public void putOrderedInt(Object owner, long offset, int value) {
    store("str", owner, offset, value);
  }

  public void putObject(Object owner, long offset, Object value) {
    store("st", owner, offset, value);
  }

  public void putObjectVolatile(Object owner, long offset, Object value) {
    store("stv", owner, offset, value);
  }

  public void putOrderedObject(Object owner, long offset, Object value) {
    store("str", owner, offset, value);
  }

  public boolean compareAndSwapInt(Object owner, long offset, int expected, int value) {
    return compareAndSwapObject(owner, offset, expected, value);
  }

  public boolean compareAndSwapLong(Object owner, long offset, long expected, long value) {
    return compareAndSwapObject(owner, offset, expected, value);
  }

  public boolean compareAndSwapObject(Object owner, long offset, Object expected, Object value) {
    Trace line = step("cas", owner, offset).value(expected).value(value);
    Object found = read(owner, offset);
    boolean same = found instanceof Number ? found.equals(expected) : found == expected;
    if (same) {
      write(owner, offset, value);
    }
    line.value(same ? "ok" : "fail").end();
    return same;
  }

  public Object getAndSetObject(Object owner, long offset, Object value) {
    Trace line = step("xchg", owner, offset).value(value);
    Object old = read(owner, offset);
    write(owner, offset, value);
    line.value(old).end();
    return old;
  }

  public int getAndAddInt(Object owner, long offset, int delta) {
    Trace line = step("add", owner, offset).value(delta);
    int old = (Integer) read(owner, offset);
    write(owner, offset, old + delta);
    line.value(old).end();
    return old;
  }

  public long getAndAddLong(Object owner, long offset, long delta) {
    Trace line = step("add", owner, offset).value(delta);
    long old = (Long) read(owner, offset);
    write(owner, offset, old + delta);
    line.value(old).end();
    return old;
  }

  public void park(boolean absolute, long nanos) {
    Machine.running().park(nanos);
  }

  public void unpark(Object thread) {
    ((SimThread) thread).unpark();
  }

  public void throwException(Throwable exception) throws Throwable {
    throw exception;
  }

  private Object load(String op, Object owner, long offset) {
    Trace line = step(op, owner, offset);
    Object value = read(owner, offset);
    line.value(value).end();
    return value;
  }

  private void store(String op, Object owner, long offset, Object value) {
    if (owner instanceof Object[] || field(offset).getDeclaringClass() != SimThread.class) {
      step(op, owner, offset).value(value).end();
      write(owner, offset, value);
    }
  }

  private Trace step(String op, Object owner, long offset) {
    Trace line = Machine.step(op);
    return owner instanceof Object[] ? line.element(owner, offset)
                                     : line.field(owner, field(offset).getName());
  }

  private Field field(long offset) {
    return fields.get((int) offset);
  }

  private Object read(Object owner, long offset) {
    try {
      return owner instanceof Object[] array ? array[(int) offset] : field(offset).get(owner);
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private void write(Object owner, long offset, Object value) {
    try {
      if (owner instanceof Object[] array) {
        array[(int) offset] = value;
      } else {
        field(offset).set(owner, value);
      }
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
