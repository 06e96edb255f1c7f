// fjlab compare: arguments and JSON.

#include "cli/commands.hpp"
#include "cli/workloads.hpp"
#include "compare/comparison.hpp"
#include "language/exploring.hpp"

namespace fjlab {
namespace {

struct CompareOptions : WorkloadOptions {
  std::optional<Number> size;
  std::optional<int> parallelism;
  bool list = false;
  bool json = false;
};

Json toJson(const Comparison& comparison) {
  const std::optional<Model>& model = comparison.settings.model;
  Json variants = Json::object();
  for (const Column& run : comparison.runs) {
    variants[run.design->name] = toJson(run, comparison.expected, model.has_value());
  }
  Json json{{"workload", comparison.workload.name},
            {"size", comparison.settings.size},
            {"parallelism", comparison.settings.parallelism},
            {"maxThreads", comparison.settings.threadLimit},
            {"expected", comparison.expected},
            {"variants", variants},
            {"why", explain(comparison)}};
  if (model) {
    json.update(
        {{"cores", model->cores}, {"seed", model->seed}, {"model", toJson(model->parameters)}});
  }
  return json;
}

Json workloadListJson() {
  Json list = Json::array();
  for (const Workload& workload : workloads()) {
    list.push_back({{"name", workload.name},
                    {"description", workload.shape},
                    {"defaultSize", workload.sizes.byDefault},
                    {"maximumSize", workload.sizes.maximum},
                    {"defaultModelledSize", workload.modelledSizes.byDefault},
                    {"maximumModelledSize", workload.modelledSizes.maximum},
                    {"defaultWork", workload.modelledWork}});
  }
  return {{"workloads", list}};
}

void runComparisons(const CompareOptions& options) {
  const bool tour = options.workload.empty();
  const auto chosen = tour ? workloads() : std::span(findWorkload(options.workload), 1);
  Json reports = Json::array();
  bool passed = true;
  for (const Workload& workload : chosen) {
    const Settings settings =
        options.model.cores == 0
            ? settingsFor(workload, options.size, options.parallelism, options.threadLimit)
            : settingsFor(workload, options.size, options.model, options.threadLimit);
    const Comparison comparison =
        compare(workload, settings, forkjoin::scenario::chooseDesigns(options.variant));
    if (!options.json) print((reports.empty() ? "" : "\n") + formatTable(comparison));
    reports.push_back(toJson(comparison));
    for (const std::string& problem : problems(comparison)) {
      tell(problem);
      passed = false;
    }
    if (printError()) break;
  }
  if (options.json) printJson(tour ? Json{{"workloads", reports}} : reports[0]);
  if (!passed) throw CLI::RuntimeError(kFound);
}

}  // namespace

void addCompareCommand(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = *app.add_subcommand(
      "compare", "Run the same work on each design and print them side by side");
  const auto [workload, threadLimit, variant] = addWorkloadOptions(command, *options);
  workload->description("With none, a short tour of them all");
  command.add_option("--size", options->size, "The workload's N; --list gives each range")
      ->transform(workloadSize())
      ->needs(workload);
  CLI::Option* const parallelism =
      command
          .add_option("--parallelism", options->parallelism,
                      "Target number of active workers (default: the processor count)")
          ->transform(wholeNumber(1, kMaximumThreadLimit));
  CLI::Option* const cores =
      command
          .add_option("--cores", options->model.cores,
                      "Run on a model of a machine with so many cores, not on real threads")
          ->transform(wholeNumber(1, kMostModelledCores))
          ->excludes(parallelism);
  addModelOptions(command, options->model, cores);
  command.add_flag("--list", options->list, "Describe the workloads instead of running them")
      ->excludes(workload, parallelism, cores, threadLimit, variant);
  command.add_flag("--json", options->json, "Print JSON instead of text");
  command.callback([options] {
    if (options->list) {
      print(options->json ? workloadListJson().dump(2) + '\n' : formatWorkloadList());
    } else {
      runComparisons(*options);
    }
  });
}

}  // namespace fjlab
