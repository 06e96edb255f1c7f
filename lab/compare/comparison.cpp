#include "compare/comparison.hpp"

#include <fmt/core.h>
#include <forkjoin/thread.hpp>

namespace fjlab {

int defaultParallelism() { return forkjoin::availableProcessors(); }

Comparison compare(const Workload& workload, const Settings& settings) {
  return {workload, settings, workload.serialAnswer(settings.size),
          jdk7::measure(workload.id, settings), jdk8::measure(workload.id, settings)};
}

std::vector<std::string> problems(const Comparison& comparison) {
  std::vector<std::string> found;
  const auto check = [&](std::string_view design, const Measurement& run) {
    if (!run.result) {
      found.push_back(fmt::format(
          "{} on {} was stopped at the thread limit of {}: {} of its threads were started to stand "
          "in for blocked workers. Use a smaller --size or a larger --max-threads.",
          comparison.workload.name, design, comparison.settings.threadLimit,
          run.counters.createdForJoins + run.counters.createdForBlocking));
    } else if (*run.result != comparison.expected) {
      found.push_back(fmt::format("{} on {} gave {}, but the serial answer is {}.",
                                  comparison.workload.name, design, *run.result,
                                  comparison.expected));
    }
  };
  check("JDK 7", comparison.jdk7);
  check("JDK 8", comparison.jdk8);
  return found;
}

}  // namespace fjlab
