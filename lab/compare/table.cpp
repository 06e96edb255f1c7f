#include <fmt/core.h>

#include <cstddef>
#include <sstream>

#include "compare/comparison.hpp"

namespace fjlab {
namespace {

template <class Value>
std::string row(std::string_view label, const Value& jdk7, const Value& jdk8) {
  return fmt::format("  {:<20}{:>18}{:>18}\n", label, jdk7, jdk8);
}

std::string paragraph(const std::string& text) {
  constexpr std::size_t kWidth = 80;
  std::istringstream words(text);
  std::string lines;
  std::string line;
  for (std::string word; words >> word;) {
    if (line.size() + 2 + word.size() > kWidth) {
      lines += fmt::format(" {}\n", line);
      line.clear();
    }
    line += ' ' + word;
  }
  return lines + fmt::format(" {}\n", line);
}

std::string resultOf(const Measurement& run, Number expected) {
  if (!run.result) return "stopped";
  return fmt::format("{}{}", *run.result == expected ? "" : "WRONG ", *run.result);
}

std::string timeOf(const Measurement& run) { return fmt::format("{:.2f}", run.milliseconds); }

}  // namespace

std::string formatTable(const Comparison& comparison) {
  const auto& [workload, settings, expected, jdk7, jdk8] = comparison;
  std::string text = fmt::format("{}: {}\n", workload.name, workload.shape);
  text += fmt::format("  {:<30}{:>8}{:>18}\n",
                      fmt::format("N = {}, parallelism {}", settings.size, settings.parallelism),
                      "JDK 7", "JDK 8");
  text += row("result", resultOf(jdk7, expected), resultOf(jdk8, expected));
  text += row("time (ms)", timeOf(jdk7), timeOf(jdk8));
  for (const CounterName& counter : kCounterNames) {
    text += row(counter.label, jdk7.counters.*counter.member, jdk8.counters.*counter.member);
  }
  return text + paragraph("Why: " + explain(comparison));
}

std::string formatWorkloadList() {
  std::string text;
  for (const Workload& workload : workloads()) {
    text += fmt::format("{:<12}{}\n{:<12}N is {} by default, and at most {}\n", workload.name,
                        workload.shape, "", workload.defaultSize, workload.maximumSize);
  }
  return text;
}

}  // namespace fjlab
