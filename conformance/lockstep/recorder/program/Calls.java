package recorder.program;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import recorder.machine.Hooks;
import recorder.machine.Latch;
import recorder.machine.SimThread;

/** The public API, as one body calls it. Every call notes its outcome. */
final class Calls {
  static final boolean IS_JDK8 = Arrays.stream(ForkJoinPool.class.getMethods())
                                     .anyMatch(m -> m.getName().equals("commonPool"));

  private static final Set<String> GIVE_A_TASK = Set.of(
      "pool.submit", "common.submit", "getCompleter", "getRoot", "firstComplete", "nextComplete");

  interface Action {
    void run() throws InterruptedException;
  }

  private final Program program;
  private final Runnable baseHook;
  private final List<ForkJoinTask<?>> scheduled = new ArrayList<>();

  Calls(Program program, Runnable baseHook) {
    this.program = program;
    this.baseHook = baseHook;
  }

  /** Gives the value of a call that returns nothing. */
  static Long done(Action action) {
    try {
      action.run();
    } catch (InterruptedException interrupted) {
      throw new Failure(Failure.kindOf(interrupted));
    }
    return 0L;
  }

  Object make(Expr call, List<Object> values) {
    Object result;
    try {
      result = normalize(dispatch(call, values));
    } catch (Exception exception) {
      Hooks.note(call.name(), Failure.kindOf(exception));
      throw new Failure(Failure.kindOf(exception));
    }
    Hooks.note(call.name(), result.toString());
    return result;
  }

  private static Object normalize(Object result) {
    if (result instanceof Boolean flag) {
      return flag ? 1L : 0L;
    }
    if (result instanceof Number number) {
      return number.longValue();
    }
    return result == null ? 0L : result;
  }

  private Object dispatch(Expr call, List<Object> values) throws Exception {
    Object result = onThread(call);
    if (result != null) {
      return result;
    }
    for (Object value : values) {
      if (value instanceof Job.Handle handle && handle.task() == null) {
        return GIVE_A_TASK.contains(call.name()) ? handle
            : call.name().equals("getException") ? "null"
                                                 : null;
      }
    }
    String[] name = call.name().split("\\.");
    if (name.length == 1) {
      return onTask(call, values);
    }
    return onPool(
        name[0].equals("common") ? ForkJoinPool.commonPool() : program.pool, name[1], call, values);
  }

  /** Null if the operation is of another kind. */
  private Object onThread(Expr call) {
    return switch (call.name()) {
      case "super" -> done(baseHook::run); case "factoryCalls" -> program.factoryCalls;
          case "joinNewestFirst",
          "joinOldestFirst" -> joinScheduled(call.name().equals("joinNewestFirst"));
          case "helpQuiesce" -> done(ForkJoinTask::helpQuiesce);
          case "inForkJoinPool" -> ForkJoinTask.inForkJoinPool();
          case "getQueuedTaskCount" -> ForkJoinTask.getQueuedTaskCount();
          case "getSurplusQueuedTaskCount" -> ForkJoinTask.getSurplusQueuedTaskCount();
          case "peekNextLocalTask", "pollNextLocalTask",
          "pollTask" -> Job.Handle.of(PlainTask.fromQueue(call.name()));
          case "getPoolIndex"
          -> Thread.currentThread() instanceof ForkJoinWorkerThread worker ? worker.getPoolIndex():
        -1;
      case "start" -> done(() -> program.startThread(call.at(0).name()));
      case "joinThread" -> done(() -> thread(call).join());
      case "interrupt" -> done(() -> thread(call).interrupt());
      case "interruptSelf" -> done(() -> SimThread.currentThread().interrupt());
      case "interrupted" -> SimThread.interrupted();
      case "sleep" -> done(() -> SimThread.sleep(call.at(0).nanos()));
      case "countDown" -> done(latch(call)::countDown);
      case "await" -> done(latch(call)::await);
      case "awaitUninterruptibly" -> done(latch(call)::awaitUninterruptibly);
      case "managedBlock" -> done(() -> ForkJoinPool.managedBlock(new Blocker(latch(call))));
      default -> null;
    };
  }

  private Object onTask(Expr call, List<Object> values) throws Exception {
    Job.Handle handle = (Job.Handle) values.get(0);
    ForkJoinTask<?> task = handle.task();
    long first = number(values, 1);
    long second = number(values, 2);
    return switch (call.name()) {
      case "timesRun" -> handle.job().timesRun;
      case "ranHere" -> handle.job().lastThread == SimThread.currentThread();
      case "interruptRunner" -> done(handle.job()::interruptRunner);
      case "fork" -> done(() -> scheduled.add(task.fork()));
      case "join" -> task.join();
      case "invoke" -> task.invoke();
      case "get" -> task.get();
      case "timedGet" -> task.get(call.at(1).nanos(), NANOSECONDS);
      case "quietlyJoin" -> done(task::quietlyJoin);
      case "quietlyInvoke" -> done(task::quietlyInvoke);
      case "invokeAll" -> done(() -> invokeAll(values));
      case "tryUnfork" -> task.tryUnfork();
      case "cancel" -> task.cancel(false);
      case "complete" -> done(() -> complete(task, first));
      case "completeExceptionally" -> done(() -> task.completeExceptionally(new Failure("Boom" + first)));
      case "reinitialize" -> done(task::reinitialize);
      case "isDone" -> task.isDone();
      case "isCancelled" -> task.isCancelled();
      case "isCompletedNormally" -> task.isCompletedNormally();
      case "isCompletedAbnormally" -> task.isCompletedAbnormally();
      case "getException" -> Failure.kindOf(task.getException());
      case "quietlyComplete" -> done(() -> task.quietlyComplete());
      case "getForkJoinTaskTag" -> task.getForkJoinTaskTag();
      case "setForkJoinTaskTag" -> task.setForkJoinTaskTag((short) first);
      case "compareAndSetForkJoinTaskTag" -> task.compareAndSetForkJoinTaskTag((short) first, (short) second);
      default -> CompleterTask.call(call.name(), task, (int) first, (int) second);
    };
  }

  private Object onPool(ForkJoinPool pool, String operation, Expr call, List<Object> values) throws Exception {
    Object first = values.isEmpty() ? null :
        values.get(0);
        ForkJoinTask<?> task = first instanceof Job.Handle handle ? handle.task() : null;
        Job job = first instanceof Job body ? body : null;
        return switch (operation) {
      case "invoke" -> pool.invoke(task);
      case "execute" -> {
        pool.execute(task);
        yield done(() -> scheduled.add(task));
      }
      case "submit" -> {
        scheduled.add(pool.submit(task));
        yield first;
      }
      case "executeRunnable" -> done(() -> pool.execute(() -> job.run(null)));
      case "submitCallable" -> new Job.Handle(pool.submit(callable(job)), job);
      case "invokeAll" -> invokeCallables(pool, values);
      case "shutdown" -> done(pool::shutdown);
      case "shutdownNow" -> done(pool::shutdownNow);
      case "awaitTermination" -> pool.awaitTermination(call.at(0).nanos(), NANOSECONDS);
      case "awaitQuiescence" -> pool.awaitQuiescence(call.at(0).nanos(), NANOSECONDS);
      case "isShutdown" -> pool.isShutdown();
      case "isTerminating" -> pool.isTerminating();
      case "isTerminated" -> pool.isTerminated();
      case "isQuiescent" -> pool.isQuiescent();
      case "getPoolSize" -> pool.getPoolSize();
      case "getActiveThreadCount" -> pool.getActiveThreadCount();
      case "getRunningThreadCount" -> pool.getRunningThreadCount();
      case "getStealCount" -> pool.getStealCount();
      case "getQueuedTaskCount" -> pool.getQueuedTaskCount();
      case "getQueuedSubmissionCount" -> pool.getQueuedSubmissionCount();
      case "hasQueuedSubmissions" -> pool.hasQueuedSubmissions();
      case "pollSubmission" -> Job.Handle.of((ForkJoinTask<?>) callProtected(pool, operation, null));
      case "drainTasksTo" -> callProtected(pool, operation, new ArrayList<>());
      case "toString" -> pool.toString().replaceAll("^[^\\[]*| ", "");
      default -> throw new IllegalArgumentException(operation);
    };
  }

  private static long number(List<Object> values, int index) {
    return index < values.size() && values.get(index) instanceof Long number ? number :
        0;
        }

        private SimThread thread(Expr call) {
          SimThread thread = program.threads.get(call.at(0).name());
          if (thread == null) {
            throw new Failure("NotStarted");
          }
          if (thread == SimThread.currentThread() && call.name().equals("joinThread")) {
            throw new Failure("JoinsItself");
          }
          return thread;
        }

        private Latch latch(Expr call) {
          return program.latches.get(call.at(0).name());
        }

        private long joinScheduled(boolean newestFirst) {
          List<ForkJoinTask<?>> tasks = new ArrayList<>(scheduled);
          scheduled.clear();
          if (newestFirst) {
            Collections.reverse(tasks);
          }
          long sum = 0;
          for (ForkJoinTask<?> task : tasks) {
            sum += (Long) normalize(task.join());
          }
          return sum;
        }

        private static void invokeAll(List<Object> handles) {
          List<ForkJoinTask<?>> tasks = new ArrayList<>();
          handles.forEach(handle -> tasks.add(((Job.Handle) handle).task()));
          if (tasks.size() == 2) {
            ForkJoinTask.invokeAll(tasks.get(0), tasks.get(1));
          } else {
            ForkJoinTask.invokeAll(tasks);
          }
        }

        @SuppressWarnings("unchecked")
        // the reader lets only tasks with a number for a result get here
        private static void complete(ForkJoinTask<?> task, long result) {
          ((ForkJoinTask<Long>) task).complete(result);
        }

        private static Callable<Long> callable(Job job) {
          return () -> job.run(null);
        }

        private static String invokeCallables(ForkJoinPool pool, List<Object> jobs)
            throws Exception {
          StringJoiner outcomes = new StringJoiner(",", "[", "]");
          for (Future<Long> future :
              pool.invokeAll(jobs.stream().map(job -> callable((Job) job)).toList())) {
            outcomes.add(Failure.kindOf(((ForkJoinTask<?>) future).getException()));
          }
          return outcomes.toString();
        }

        /** A subclass could call these, but the common pool is not one. */
        private static Object callProtected(ForkJoinPool pool, String name, Collection<?> sink)
            throws ReflectiveOperationException {
          Method method = sink == null
              ? ForkJoinPool.class.getDeclaredMethod(name)
              : ForkJoinPool.class.getDeclaredMethod(name, Collection.class);
          method.setAccessible(true);
          try {
            return sink == null ? method.invoke(pool) : method.invoke(pool, sink);
          } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof Error abort) {
              throw abort;
            }
            throw thrown;
          }
        }

        private record Blocker(Latch latch) implements ForkJoinPool.ManagedBlocker {
          @Override
          public boolean isReleasable() {
            return latch.getCount() == 0;
          }

          @Override
          public boolean block() throws InterruptedException {
            latch.await();
            return true;
          }
        }
    }
