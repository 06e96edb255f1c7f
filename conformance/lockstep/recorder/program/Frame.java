package recorder.program;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import recorder.machine.Hooks;
import recorder.machine.SimThread;

/** Evaluates one body. A value is a Long, a Job.Handle or a String. */
final class Frame {
  private static final long MAX_EVALUATIONS = 1_000_000;
  private static final int MAX_NESTING = 500;

  private static final Map<String, LongBinaryOperator> ARITHMETIC = Map.ofEntries(
      Map.entry("+", (left, right) -> left + right), Map.entry("-", (left, right) -> left - right),
      Map.entry("*", (left, right) -> left* right),
      Map.entry("/", (left, right) -> left / divisor(right)),
      Map.entry("%", (left, right) -> left % divisor(right)),
      Map.entry("&", (left, right) -> left& right), Map.entry("|", (left, right) -> left | right),
      Map.entry("^", (left, right) -> left ^ right),
      Map.entry("<<", (left, right) -> left << right),
      Map.entry(">>", (left, right) -> left >> right),
      Map.entry("==", (left, right) -> left == right ? 1 : 0),
      Map.entry("<", (left, right) -> left < right ? 1 : 0));

  private final Program program;
  private final Job.Handle self;
  private final Calls calls;
  private final Map<String, Object> variables = new HashMap<>();

  /** {@code baseHook} is what "super" runs, in a worker's hook. */
  Frame(Program program, Job.Handle self, Runnable baseHook) {
    this.program = program;
    this.self = self;
    this.calls = new Calls(program, baseHook);
  }

  void bind(String name, Object value) {
    variables.put(name, value);
  }

  private static long divisor(long value) {
    if (value == 0) {
      throw new Failure("DivisionByZero");
    }
    return value;
  }

  long sequence(List<Expr> steps) {
    long last = 0;
    for (Expr step : steps) {
      last = number(step);
    }
    return last;
  }

  private long number(Expr expr) {
    return evaluate(expr) instanceof Long value ? value : 0;
  }

  private void spendEvaluation() {
    if (++program.evaluations > MAX_EVALUATIONS) {
      throw new Failure("TooLong");
    }
  }

  private Object evaluate(Expr expr) {
    if (expr.arguments() == null) {
      return leaf(expr);
    }
    spendEvaluation();
    SimThread thread = SimThread.currentThread();
    try {
      if (program.nesting.merge(thread, 1, Integer::sum) > MAX_NESTING) {
        throw new Failure("TooDeep");
      }
      return call(expr);
    } finally {
      program.nesting.merge(thread, -1, Integer::sum);
    }
  }

  private Object call(Expr expr) {
    LongBinaryOperator arithmetic = ARITHMETIC.get(expr.name());
    if (arithmetic != null) {
      return arithmetic.applyAsLong(number(expr.at(0)), number(expr.at(1)));
    }
    return switch (expr.name()) {
      case "do" -> sequence(expr.arguments());
      case "if" -> branch(expr);
      case "for" -> loop(expr);
      case "let" -> Calls.done(() -> bind(expr.at(0).name(), evaluate(expr.at(1))));
      case "try" -> attempt(expr);
      case "expect" -> expect(expr);
      case "throw" -> throw new Failure("Boom" + number(expr.at(0)));
      case "new" -> program.newTask(newJob(expr), null);
      case "newChild" -> program.newTask(newJob(expr), self.task());
      default -> calls.make(expr, arguments(expr));
    };
  }

  private Object leaf(Expr expr) {
    if (expr.number() != null) {
      return expr.number();
    }
    if (expr.name().equals("self")) {
      return self;
    }
    Object variable = variables.get(expr.name());
    return variable != null ? variable :
        program.sharedTask(expr.name());
    }

    private long branch(Expr expr) {
      int chosen = number(expr.at(0)) != 0 ? 1 : 2;
      return chosen < expr.arguments().size() ? number(expr.at(chosen)) : 0;
    }

    private long loop(Expr expr) {
      long first = number(expr.at(1));
      long end = number(expr.at(2));
      long sum = 0;
      for (long index = first; index < end; index++) {
        spendEvaluation();
        bind(expr.at(0).name(), index);
        sum += sequence(expr.from(3));
      }
      return sum;
    }

    private long attempt(Expr expr) {
      try {
        sequence(expr.arguments());
        return 0;
      } catch (Failure caught) {
        return 1;
      }
    }

    private long expect(Expr expr) {
      String outcome;
      try {
        outcome = evaluate(expr.at(0)).toString();
      } catch (Failure failure) {
        outcome = failure.getMessage();
      }
      Expr expected = expr.at(Calls.IS_JDK8 ? expr.arguments().size() - 1 : 1);
      boolean met = outcome.equalsIgnoreCase(expected.name());
      Hooks.note(met ? "expected" : "unexpected", outcome);
      return met ? 1 : 0;
    }

    private Job newJob(Expr expr) {
      return program.newJob(expr.at(0).name(), expr.from(1).stream().map(this::number).toList());
    }

    /** Latches, threads and durations stay in the call, where Calls reads them. */
    private List<Object> arguments(Expr call) {
      List<Object> values = new ArrayList<>();
      switch (call.name().replace("common.", "pool.")) {
      case "pool.executeRunnable", "pool.submitCallable" -> values.add(newJob(call));
      case "pool.invokeAll" -> call.arguments().forEach(each -> values.add(program.newJob(each.name(), List.of())));
      default -> call.arguments().forEach(each -> values.add(evaluate(each)));
    }
    return values;
  }
}
