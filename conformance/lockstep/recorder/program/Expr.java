package recorder.program;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/**
 * A number, a name, or a call of the operation {@code name}. The C++ reader has already checked the
 * scenario and filled in its defaults, so nothing on this side looks for mistakes.
 */
record Expr(Long number, String name, List<Expr> arguments) {
  private static final Map<String, ChronoUnit> UNITS = Map.of("s", ChronoUnit.SECONDS, "ms",
      ChronoUnit.MILLIS, "us", ChronoUnit.MICROS, "ns", ChronoUnit.NANOS);

  static List<Expr> listOf(JsonElement steps) {
    return steps == null ? null : steps.getAsJsonArray().asList().stream().map(Expr::of).toList();
  }

  private static Expr of(JsonElement json) {
    if (json instanceof JsonArray call) {
      List<Expr> parts = listOf(call);
      return new Expr(null, parts.get(0).name, parts.subList(1, parts.size()));
    }
    boolean isNumber = json.getAsJsonPrimitive().isNumber();
    return new Expr(isNumber ? json.getAsLong() : null, json.getAsString(), null);
  }

  Expr at(int index) {
    return arguments.get(index);
  }

  List<Expr> from(int index) {
    return arguments.subList(index, arguments.size());
  }

  long nanos() {
    long count = Long.parseLong(name.replaceAll("\\D", ""));
    return count * UNITS.get(name.replaceAll("\\d", "")).getDuration().toNanos();
  }
}
