package recorder.program;

import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinTask;
import recorder.machine.Hooks;

/** Every mention of CountedCompleter is here, so that the other classes also link against JDK 7. */
@SuppressWarnings("serial") // never serialized
final class CompleterTask extends CountedCompleter<Long> implements Job.Owner {
  private final Job job;
  private Long result;

  private CompleterTask(Job job, CompleterTask parent) {
    super(parent);
    this.job = job;
  }

  static ForkJoinTask<?> create(Job job, ForkJoinTask<?> parent) {
    return new CompleterTask(job, (CompleterTask) parent);
  }

  static Object call(String operation, ForkJoinTask<?> task, int first, int second) {
    if (!(task instanceof CompleterTask completer)) {
      throw new Failure("NotACompleter");
    }
    return switch (operation) {
      case "getCompleter" -> Job.Handle.of(completer.getCompleter());
      case "getRoot" -> Job.Handle.of(completer.getRoot());
      case "firstComplete" -> Job.Handle.of(completer.firstComplete());
      case "nextComplete" -> Job.Handle.of(completer.nextComplete());
      case "getPendingCount" -> completer.getPendingCount();
      case "compareAndSetPendingCount" -> completer.compareAndSetPendingCount(first, second);
      case "decrementPendingCountUnlessZero" -> completer.decrementPendingCountUnlessZero();
      case "setPendingCount" -> Calls.done(() -> completer.setPendingCount(first));
      case "addToPendingCount" -> Calls.done(() -> completer.addToPendingCount(first));
      case "tryComplete" -> Calls.done(completer::tryComplete);
      case "propagateCompletion" -> Calls.done(completer::propagateCompletion);
      case "quietlyCompleteRoot" -> Calls.done(completer::quietlyCompleteRoot);
      case "helpComplete" -> Calls.done(() -> completer.helpComplete(first));
      default -> throw new IllegalArgumentException(operation);
    };
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public void compute() {
    job.run(this);
  }

  @Override
  public void onCompletion(CountedCompleter<?> caller) {
    Hooks.note("onCompletion", job.label + "<" + Job.Handle.of(caller));
    job.evaluate(job.definition.onCompletion(), this);
  }

  @Override
  public boolean onExceptionalCompletion(Throwable exception, CountedCompleter<?> caller) {
    Hooks.note("onExceptionalCompletion", job.label + "<" + Job.Handle.of(caller));
    return job.definition.propagatesExceptions();
  }

  @Override
  public Long getRawResult() {
    return result;
  }

  @Override
  protected void setRawResult(Long value) {
    result = value;
  }
}
