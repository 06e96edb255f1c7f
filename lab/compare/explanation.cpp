// Thread counts vary from run to run, so the claim about them is built from the counters. Only the
// mechanism that follows it is fixed text.

#include <fmt/core.h>

#include "compare/comparison.hpp"

namespace fjlab {
namespace {

std::string threads(Number count) {
  if (count == 0) return "no thread";
  return fmt::format("{} thread{}", count, count == 1 ? "" : "s");
}

std::string standIns(std::string_view call, Number jdk7, Number jdk8) {
  if (jdk7 == 0 && jdk8 == 0) return "";
  return fmt::format(
      "To stand in for workers blocked in {}, JDK 7 started {} and JDK 8 started {}. ", call,
      threads(jdk7), threads(jdk8));
}

std::string observation(const Counters& jdk7, const Counters& jdk8) {
  std::string text = standIns("join", jdk7.createdForJoins, jdk8.createdForJoins) +
                     standIns("managedBlock", jdk7.createdForBlocking, jdk8.createdForBlocking);
  if (!text.empty()) return text;
  if (jdk7.createdThreads == jdk8.createdThreads) {
    return fmt::format("Both started {}, and neither needed a stand-in for a blocked worker. ",
                       threads(jdk7.createdThreads));
  }
  return fmt::format(
      "Workers start only as work appears: JDK 7 started {} and JDK 8 started {}, and neither "
      "needed a "
      "stand-in for a blocked worker. ",
      threads(jdk7.createdThreads), threads(jdk8.createdThreads));
}

}  // namespace

std::string explain(const Comparison& comparison) {
  return observation(comparison.jdk7.counters, comparison.jdk8.counters)
      .append(comparison.workload.mechanism);
}

}  // namespace fjlab
