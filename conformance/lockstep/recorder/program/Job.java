package recorder.program;

import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Collectors;
import recorder.machine.Hooks;
import recorder.machine.SimThread;

/** A task definition with its arguments: what one task object runs. */
final class Job {
  record Definition(String name, List<String> parameters, List<Expr> body, boolean completer,
      List<Expr> onCompletion, boolean propagatesExceptions) {}

  /** A task that the scenario made, as opposed to one of the pool's own. */
  interface Owner {
    Job job();
  }

  /** A task as a scenario's value. The job is null if the task is null or the pool's own. */
  record Handle(ForkJoinTask<?> task, Job job) {
    static Handle of(ForkJoinTask<?> task) {
      return new Handle(task, task instanceof Owner owner ? owner.job() : null);
    }

    @Override
    public String toString() {
      return task == null ? "null" : job == null ? "other" : job.label;
    }
  }

  final Definition definition;
  final String label;
  long timesRun;
  SimThread lastThread;

  private final Program program;
  private final List<Long> arguments;

  Job(Program program, Definition definition, List<Long> arguments) {
    this.program = program;
    this.definition = definition;
    this.arguments = arguments;
    String list = arguments.stream().map(String::valueOf).collect(Collectors.joining(","));
    this.label = definition.name + (list.isEmpty() ? "" : "(" + list + ")");
  }

  /** {@code self} is null when the pool has wrapped the body in a task of its own. */
  long run(ForkJoinTask<?> self) {
    Hooks.note("run", label);
    timesRun++;
    lastThread = SimThread.currentThread();
    long result = evaluate(definition.body, self);
    Hooks.note("return", Long.toString(result));
    return result;
  }

  void interruptRunner() {
    if (lastThread != null) {
      lastThread.interrupt();
    }
  }

  long evaluate(List<Expr> steps, ForkJoinTask<?> self) {
    Frame frame = new Frame(program, Handle.of(self), null);
    for (int index = 0; index < arguments.size(); index++) {
      frame.bind(definition.parameters.get(index), arguments.get(index));
    }
    return frame.sequence(steps);
  }
}
