// fjlab sweep: arguments, the order of the runs, JSON and CSV.

#include "sweep/sweep.hpp"

#include <set>
#include <stdexcept>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/workloads.hpp"
#include "language/exploring.hpp"

namespace fjlab {
namespace {

constexpr std::size_t kMostRuns = 10'000;  // of each design

struct SweepOptions : WorkloadOptions {
  std::vector<Number> sizes;
  std::vector<int> parallelisms;
  std::vector<int> cores;
  std::optional<std::size_t> runs;
  std::string quantity;
  std::optional<std::string> csv;
  std::optional<std::string> svg;
  bool json = false;

  [[nodiscard]] bool isModelled() const { return !cores.empty(); }
  // A modelled run is the same each time, but for its seed.
  [[nodiscard]] std::size_t runsOfEach() const { return runs.value_or(isModelled() ? 1 : 5); }
};

const Quantity& quantityOf(const SweepOptions& options) {
  const char* const usual = options.isModelled() ? "throughput" : "peakThreads";
  const auto known = quantities(options.isModelled());
  const auto found =
      std::ranges::find(known, options.quantity.empty() ? usual : options.quantity, &Quantity::key);
  if (found != known.end()) return *found;
  throw std::invalid_argument(
      "--measure: " + options.quantity +
      (options.isModelled() ? " is of real threads; try modelledNanoseconds" : " needs --cores"));
}

// In order and without repeats. An empty list stands for the default.
template <class Value>
std::set<std::optional<Value>> choices(const std::vector<Value>& list) {
  if (list.empty()) return {std::nullopt};
  return {list.begin(), list.end()};
}

std::vector<Settings> planOf(const Workload& workload, const SweepOptions& options) {
  const auto sizes = choices(options.sizes);
  const auto widths = choices(options.isModelled() ? options.cores : options.parallelisms);
  if (const std::size_t runs = sizes.size() * widths.size() * options.runsOfEach();
      runs > kMostRuns) {
    throw std::invalid_argument(
        fmt::format("--size, {} and --runs make {} runs of each design; the most is {}",
                    options.isModelled() ? "--cores" : "--parallelism", runs, kMostRuns));
  }
  std::vector<Settings> plan;
  Model model = options.model;
  for (const auto width : widths) {
    model.cores = width.value_or(0);
    for (const auto size : sizes) {
      plan.push_back(options.isModelled()
                         ? settingsFor(workload, size, model, options.threadLimit)
                         : settingsFor(workload, size, width, options.threadLimit));
    }
  }
  return plan;
}

std::string titleOf(const Settings& settings) {
  return settings.model
             ? fmt::format("N = {}, {} cores", settings.size, settings.model->cores)
             : fmt::format("N = {}, parallelism {}", settings.size, settings.parallelism);
}

// The designs take turns, so that a change in the machine's load falls on them alike. A modelled
// run that does not finish is told of, and left out.
Sweep measureAll(const Workload& workload, const std::vector<Settings>& plan,
                 const SweepOptions& options, bool& allFinished) {
  const auto designs = forkjoin::scenario::chooseDesigns(options.variant);
  std::vector<Cell> cells(designs.size() * plan.size());
  for (std::size_t point = 0; point < plan.size() && pendingInterrupt() == 0; ++point) {
    Settings settings = plan[point];
    tell(fmt::format("{} of {}: {}", point + 1, plan.size(), titleOf(settings)));
    const Number expected = expectedResult(workload, settings);
    for (std::size_t turn = 0; turn < options.runsOfEach() * designs.size(); ++turn) {
      if (pendingInterrupt() != 0) break;
      const std::size_t design = turn % designs.size();
      Cell& cell = cells[design * plan.size() + point];
      if (cell.runs.empty()) cell = {designs[design], plan[point], expected, {}};
      if (settings.model) settings.model->seed = options.model.seed + turn / designs.size();
      try {
        cell.runs.push_back(measure(workload, settings, *cell.design));
      } catch (const Unfinished& unfinished) {
        tell(unfinished.what());
        allFinished = false;
      }
    }
  }
  std::erase_if(cells, [](const Cell& cell) { return cell.runs.empty(); });
  return {workload, cells};
}

Json placeOf(const Cell& cell) {
  Json place{{"variant", cell.design->name},
             {"size", cell.settings.size},
             {"parallelism", cell.settings.parallelism}};
  if (cell.settings.model) place["cores"] = cell.width();
  return place;
}

Json rowsOf(const Sweep& sweep) {
  Json rows = Json::array();
  for (const Cell& cell : sweep.cells) {
    int number = 0;
    for (const Measurement& run : cell.runs) {
      Json row = placeOf(cell);
      row["run"] = ++number;
      row.update(toJson(run, cell.expected, sweep.model().has_value()));
      rows.push_back(row);
    }
  }
  return rows;
}

Json cellsOf(const Sweep& sweep) {
  Json cells = Json::array();
  for (const Cell& cell : sweep.cells) {
    Json json = placeOf(cell);
    json["runs"] = cell.runs.size();
    json["stoppedRuns"] = cell.stoppedRuns();
    for (const Quantity& quantity : quantities(sweep.model().has_value())) {
      const auto [minimum, median, maximum] = cell.spread(quantity);
      json[quantity.key] = {{"minimum", minimum}, {"median", median}, {"maximum", maximum}};
    }
    cells.push_back(json);
  }
  return cells;
}

// The only text in a row is a name, which needs no quotes. Of the hottest methods and fields, it
// has the first.
std::string csvOf(Json rows, const std::optional<Model>& model) {
  if (model) {
    const Json parameters = toJson(model->parameters);
    for (Json& row : rows) {
      for (const auto& each : parameters.items()) row["model." + each.key()] = each.value();
    }
  }
  std::vector<std::string> fields;
  for (const auto& item : rows.front().items()) fields.push_back(item.key());
  std::string text = fmt::format("{}\n", fmt::join(fields, ","));
  for (const Json& row : rows) {
    std::ranges::transform(row, fields.begin(), [](const Json& value) {
      if (value.is_null()) return std::string();
      if (value.is_array()) return value.front()["name"].get<std::string>();
      return value.is_string() ? value.get<std::string>() : value.dump();
    });
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

// Says whether there was one.
bool tellWrongAnswers(const Sweep& sweep) {
  bool found = false;
  for (const Cell& cell : sweep.cells) {
    Comparison finished{sweep.workload, cell.settings, cell.expected, {}};
    for (const Measurement& run : cell.runs) {
      if (run.result) finished.runs.push_back({run, cell.design});
    }
    for (const std::string& problem : problems(finished)) {
      tell(fmt::format("{}: {}", titleOf(cell.settings), problem));
      found = true;
    }
  }
  return found;
}

void runSweep(const SweepOptions& options) {
  const Workload& workload = *findWorkload(options.workload);
  const Quantity& quantity = quantityOf(options);
  const std::vector<Settings> plan = planOf(workload, options);
  if (options.csv) requireWritable(*options.csv);
  if (options.svg) requireWritable(*options.svg);
  if (options.csv && options.svg && isSameFile(*options.csv, *options.svg)) {
    throw std::invalid_argument("--csv and --svg name the same file");
  }

  deferInterrupts();
  bool allFinished = true;
  const Sweep sweep = measureAll(workload, plan, options, allFinished);
  const bool interrupted = pendingInterrupt() != 0;
  if (interrupted) tell("interrupted; only the runs so far are reported");
  if (sweep.cells.empty() && allFinished) return;
  if (sweep.cells.empty()) throw CLI::RuntimeError(kFound);

  const Json rows = rowsOf(sweep);
  const bool wroteCsv = !options.csv || writeFile(*options.csv, csvOf(rows, sweep.model()));
  const bool wroteSvg = !options.svg || writeFile(*options.svg, plot(sweep, quantity));
  if (options.json) {
    Json report{{"workload", workload.name},
                {"maxThreads", options.threadLimit},
                {"interrupted", interrupted},
                {"rows", rows},
                {"cells", cellsOf(sweep)}};
    if (const auto& model = sweep.model()) {
      report.update({{"seed", model->seed}, {"model", toJson(model->parameters)}});
    }
    printJson(report);
  } else {
    print(formatTable(sweep, quantity));
  }
  if (tellWrongAnswers(sweep) || !allFinished) throw CLI::RuntimeError(kFound);
  if (!wroteCsv || !wroteSvg) throw CLI::RuntimeError(kBadUsage);
}

template <class Value>
CLI::Option* addNumbers(CLI::App& command, const std::string& name, std::vector<Value>& list,
                        const CLI::Validator& check, const std::string& help) {
  return addListOption(command, name, help, [name, &list, check](std::string item) {
    const std::string complaint = check(item);
    if (!complaint.empty()) throw CLI::ValidationError(name, complaint);
    list.push_back(static_cast<Value>(std::stoll(item)));
  });
}

}  // namespace

void addSweepCommand(CLI::App& app) {
  std::set<std::string> keys;
  for (const bool isModelled : {false, true}) {
    for (const Quantity& quantity : quantities(isModelled)) keys.emplace(quantity.key);
  }

  const auto options = std::make_shared<SweepOptions>();
  CLI::App& command =
      *app.add_subcommand("sweep", "Repeat a workload over lists of sizes, parallelisms or cores");
  addWorkloadOptions(command, *options).front()->required();
  addNumbers(command, "--size", options->sizes, workloadSize(), "The values of the workload's N");
  CLI::Option* const parallelism = addNumbers(
      command, "--parallelism", options->parallelisms, wholeNumber(1, kMaximumThreadLimit),
      "Target numbers of active workers (default: the processor count)");
  CLI::Option* const cores =
      addNumbers(command, "--cores", options->cores, wholeNumber(1, kMostModelledCores),
                 "Run on models of machines with so many cores, not on real threads");
  addModelOptions(command, options->model, cores->excludes(parallelism));
  command
      .add_option("--runs", options->runs,
                  "How often to run each design on each pair (5, or 1 with --cores)")
      ->transform(wholeNumber(1, kMostRuns));
  command.add_option("--csv", options->csv, "Write a row for each run")->type_name("FILE");
  command.add_option("--svg", options->svg, "Write a plot")->type_name("FILE");
  command
      .add_option("--measure", options->quantity,
                  "What to plot, and add to the table (peakThreads, or throughput with --cores)")
      ->transform(CLI::IsMember(keys, CLI::ignore_case));
  command.add_flag("--json", options->json, "Print JSON instead of text");
  command.callback([options] { runSweep(*options); });
}

}  // namespace fjlab
