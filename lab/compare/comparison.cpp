#include "compare/comparison.hpp"

#include <fmt/format.h>
#include <forkjoin/thread.hpp>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace fjlab {

#define FORKJOIN_DESIGN(name) \
  namespace measurers {       \
  extern const Measurer name; \
  }                           \
  namespace modellers {       \
  extern const Measurer name; \
  }
#include "designs.inc"
#undef FORKJOIN_DESIGN

namespace {

Settings checked(const Workload& workload, Settings settings) {
  const Number most = (settings.model ? workload.modelledSizes : workload.sizes).maximum;
  if (settings.size > most) {
    throw std::invalid_argument(fmt::format("--size: {}{} takes a size from 1 to {}, not {}",
                                            settings.model ? "with --cores, " : "", workload.name,
                                            most, settings.size));
  }
  if (settings.parallelism > settings.threadLimit) {
    throw std::invalid_argument(fmt::format(
        "{}: {} is above the thread limit of {}; raise --max-threads",
        settings.model ? "--cores" : "--parallelism", settings.parallelism, settings.threadLimit));
  }
  return settings;
}

}  // namespace

Settings settingsFor(const Workload& workload, std::optional<Number> size,
                     std::optional<int> parallelism, int threadLimit) {
  const int processors = std::min(forkjoin::availableProcessors(), threadLimit);
  return checked(workload, {size.value_or(workload.sizes.byDefault),
                            parallelism.value_or(processors), threadLimit});
}

Settings settingsFor(const Workload& workload, std::optional<Number> size, Model model,
                     int threadLimit) {
  if (model.parameters.work == 0) model.parameters.work = workload.modelledWork;
  const int others = workload.id == WorkloadId::submitters ? model.submitters() : 0;
  return checked(workload, {size.value_or(workload.modelledSizes.byDefault),
                            std::max(model.cores - others, 1), threadLimit, model});
}

Number expectedResult(const Workload& workload, const Settings& settings) {
  const int threads = workload.id == WorkloadId::submitters ? settings.submitters() : 1;
  return workload.serialAnswer(threads * settings.size);
}

Column measure(const Workload& workload, Settings settings,
               const forkjoin::about::Description& design) {
#define FORKJOIN_DESIGN(name) {#name, settings.model ? modellers::name : measurers::name},
  const std::map<std::string_view, Measurer> byName = {
#include "designs.inc"  // NOLINT(readability-duplicate-include)
  };
  if (!settings.model) return {byName.at(design.name)(workload.id, settings), &design};

  const std::string subject = fmt::format("{} on {} with {} modelled cores", workload.name,
                                          design.title, settings.model->cores);
  if (settings.model->onProgress) {
    settings.model->onProgress = [subject, tell = settings.model->onProgress](
                                     const std::string& text) { tell(subject + ": " + text); };
  }
  try {
    return {byName.at(design.name)(workload.id, settings), &design};
  } catch (const Unfinished& unfinished) {
    throw Unfinished(fmt::format("{} did not finish: {}.", subject, unfinished.what()));
  }
}

Comparison compare(const Workload& workload, const Settings& settings,
                   const std::vector<const forkjoin::about::Description*>& designs) {
  Comparison comparison{workload, settings, expectedResult(workload, settings), {}};
  for (const auto* const design : designs) {
    try {
      comparison.runs.push_back(measure(workload, settings, *design));
    } catch (const Unfinished& unfinished) {
      comparison.unfinished.emplace_back(unfinished.what());
    }
  }
  return comparison;
}

std::vector<std::string> problems(const Comparison& comparison) {
  std::vector<std::string> found = comparison.unfinished;
  for (const Column& run : comparison.runs) {
    const char* const design = run.design->title;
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
  }
  return found;
}

}  // namespace fjlab
