#include "compare/quantities.hpp"

#include <fmt/format.h>

#include <vector>

namespace fjlab {
namespace {

Quantity counter(std::string_view key, std::string_view label, Number Counters::*member,
                 bool isPart = false) {
  const auto of = [member](const Measurement& run) {
    return static_cast<double>(run.counters.*member);
  };
  return {key, label, of, true, isPart};
}

Quantity perModelledTime(std::string_view key, std::string_view label, Number Counters::*member,
                         double nanos) {
  const auto of = [=](const Measurement& run) {
    return nanos * static_cast<double>(run.counters.*member) /
           static_cast<double>(run.counters.modelledNanoseconds);
  };
  return {key, label, of, false};
}

std::vector<Quantity> withThreadsAndTasks(std::vector<Quantity> first,
                                          const std::vector<Quantity>& last = {}) {
  first.insert(
      first.end(),
      {counter("peakThreads", "peak threads", &Counters::peakThreads),
       counter("createdThreads", "threads created", &Counters::createdThreads),
       counter("createdForJoins", "threads for blocked joins", &Counters::createdForJoins, true),
       counter("createdForBlocking", "threads for managedBlock", &Counters::createdForBlocking,
               true),
       counter("tasks", "tasks run", &Counters::tasks),
       counter("steals", "steals", &Counters::steals),
       counter("stealsInJoins", "steals while joining", &Counters::stealsInJoins, true)});
  first.insert(first.end(), last.begin(), last.end());
  return first;
}

}  // namespace

std::string Quantity::format(double value) const {
  // A median may be a half.
  if (isWhole) return fmt::format("{}", value);
  return fmt::format("{:.{}f}", value, key == "throughput" && value < 0.1 ? 4 : 2);
}

std::span<const Quantity> quantities(bool isModelled) {
  static const std::vector<Quantity> real =
      withThreadsAndTasks({{"milliseconds", "time (ms)", &Measurement::milliseconds, false}});
  static const std::vector<Quantity> modelled = withThreadsAndTasks(
      {counter("modelledNanoseconds", "modelled time (ns)", &Counters::modelledNanoseconds),
       perModelledTime("throughput", "tasks a microsecond", &Counters::tasks, 1000),
       perModelledTime("speedUp", "speed-up", &Counters::serialNanoseconds, 1),
       {"idlePercent", "cores idle (%)", &Measurement::idlePercent, false}},
      {counter("accesses", "shared accesses", &Counters::accesses),
       counter("transfers", "line transfers", &Counters::transfers),
       counter("locked", "locked instructions", &Counters::locked),
       counter("failedCas", "failed CASes", &Counters::failedCas),
       counter("lockWaits", "waits for a lock", &Counters::lockWaits),
       counter("probes", "probes", &Counters::probes), counter("parks", "parks", &Counters::parks),
       counter("wakeUps", "wake-ups", &Counters::wakeUps),
       counter("refusals", "refused compensations", &Counters::refusals),
       counter("shutdownSteps", "steps of shutdown", &Counters::shutdownSteps),
       counter("shutdownNanoseconds", "time of shutdown (ns)", &Counters::shutdownNanoseconds)});
  return isModelled ? modelled : real;
}

}  // namespace fjlab
