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
  std::size_t runs = 5;
  std::string quantity{quantities().front().key};
  std::optional<std::string> csv;
  std::optional<std::string> svg;
  bool json = false;
};

// In order and without repeats. An empty list stands for the default.
template <class Value>
std::set<std::optional<Value>> choices(const std::vector<Value>& list) {
  if (list.empty()) return {std::nullopt};
  return {list.begin(), list.end()};
}

std::vector<Settings> planOf(const Workload& workload, const SweepOptions& options) {
  const auto sizes = choices(options.sizes);
  const auto parallelisms = choices(options.parallelisms);
  if (const std::size_t runs = sizes.size() * parallelisms.size() * options.runs;
      runs > kMostRuns) {
    throw std::invalid_argument(
        fmt::format("--size, --parallelism and --runs make {} runs of each design; the most is {}",
                    runs, kMostRuns));
  }
  std::vector<Settings> plan;
  for (const auto parallelism : parallelisms) {
    for (const auto size : sizes) {
      plan.push_back(settingsFor(workload, size, parallelism, options.threadLimit));
    }
  }
  return plan;
}

// The designs take turns, so that a change in the machine's load falls on them alike.
Sweep measureAll(const Workload& workload, const std::vector<Settings>& plan,
                 const SweepOptions& options) {
  const auto designs = forkjoin::scenario::chooseDesigns(options.variant);
  std::vector<Cell> cells(designs.size() * plan.size());
  for (std::size_t point = 0; point < plan.size() && pendingInterrupt() == 0; ++point) {
    const Settings& settings = plan[point];
    tell(fmt::format("{} of {}: N = {}, parallelism {}", point + 1, plan.size(), settings.size,
                     settings.parallelism));
    const Number expected = workload.serialAnswer(settings.size);
    for (std::size_t turn = 0; turn < options.runs * designs.size(); ++turn) {
      if (pendingInterrupt() != 0) break;
      const std::size_t design = turn % designs.size();
      Cell& cell = cells[design * plan.size() + point];
      if (cell.runs.empty()) cell = {designs[design], settings, expected, {}};
      cell.runs.push_back(measure(workload, settings, *cell.design));
    }
  }
  std::erase_if(cells, [](const Cell& cell) { return cell.runs.empty(); });
  return {workload, cells};
}

Json placeOf(const Cell& cell) {
  return {{"variant", cell.design->name},
          {"size", cell.settings.size},
          {"parallelism", cell.settings.parallelism}};
}

Json rowsOf(const Sweep& sweep) {
  Json rows = Json::array();
  for (const Cell& cell : sweep.cells) {
    int number = 0;
    for (const Measurement& run : cell.runs) {
      Json row = placeOf(cell);
      row["run"] = ++number;
      row.update(toJson(run, cell.expected));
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
    for (const Quantity& quantity : quantities()) {
      const auto [minimum, median, maximum] = cell.spread(quantity);
      json[quantity.key] = {{"minimum", minimum}, {"median", median}, {"maximum", maximum}};
    }
    cells.push_back(json);
  }
  return cells;
}

// The only text in a row is a design's name, which needs no quotes.
std::string csvOf(const Json& rows) {
  std::vector<std::string> fields;
  for (const auto& item : rows.front().items()) fields.push_back(item.key());
  std::string text = fmt::format("{}\n", fmt::join(fields, ","));
  for (const Json& row : rows) {
    std::ranges::transform(row, fields.begin(), [](const Json& value) {
      if (value.is_null()) return std::string();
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
      tell(fmt::format("N = {}, parallelism {}: {}", cell.settings.size, cell.settings.parallelism,
                       problem));
      found = true;
    }
  }
  return found;
}

void runSweep(const SweepOptions& options) {
  const Workload& workload = *findWorkload(options.workload);
  const Quantity& quantity = *std::ranges::find(quantities(), options.quantity, &Quantity::key);
  const std::vector<Settings> plan = planOf(workload, options);
  if (options.csv) requireWritable(*options.csv);
  if (options.svg) requireWritable(*options.svg);
  if (options.csv && options.svg && isSameFile(*options.csv, *options.svg)) {
    throw std::invalid_argument("--csv and --svg name the same file");
  }

  deferInterrupts();
  const Sweep sweep = measureAll(workload, plan, options);
  const bool interrupted = pendingInterrupt() != 0;
  if (interrupted) tell("interrupted; only the runs so far are reported");
  if (sweep.cells.empty()) return;

  const Json rows = rowsOf(sweep);
  const bool wroteCsv = !options.csv || writeFile(*options.csv, csvOf(rows));
  const bool wroteSvg = !options.svg || writeFile(*options.svg, plot(sweep, quantity));
  if (options.json) {
    printJson(Json{{"workload", workload.name},
                   {"maxThreads", options.threadLimit},
                   {"interrupted", interrupted},
                   {"rows", rows},
                   {"cells", cellsOf(sweep)}});
  } else {
    print(formatTable(sweep, quantity));
  }
  if (tellWrongAnswers(sweep)) throw CLI::RuntimeError(kFound);
  if (!wroteCsv || !wroteSvg) throw CLI::RuntimeError(kBadUsage);
}

template <class Value>
void addNumbers(CLI::App& command, const std::string& name, std::vector<Value>& list,
                const CLI::Validator& check, const std::string& help) {
  addListOption(command, name, help, [name, &list, check](std::string item) {
    const std::string complaint = check(item);
    if (!complaint.empty()) throw CLI::ValidationError(name, complaint);
    list.push_back(static_cast<Value>(std::stoll(item)));
  });
}

}  // namespace

void addSweepCommand(CLI::App& app) {
  std::vector<std::string> keys;
  for (const Quantity& quantity : quantities()) keys.emplace_back(quantity.key);

  const auto options = std::make_shared<SweepOptions>();
  CLI::App& command =
      *app.add_subcommand("sweep", "Repeat a workload over lists of sizes and parallelisms");
  addWorkloadOptions(command, *options).front()->required();
  addNumbers(command, "--size", options->sizes, workloadSize(), "The values of the workload's N");
  addNumbers(command, "--parallelism", options->parallelisms, wholeNumber(1, kMaximumThreadLimit),
             "Target numbers of active workers (default: the processor count)");
  command.add_option("--runs", options->runs, "How often to run each design on each pair")
      ->transform(wholeNumber(1, kMostRuns))
      ->capture_default_str();
  command.add_option("--csv", options->csv, "Write a row for each run")->type_name("FILE");
  command.add_option("--svg", options->svg, "Write a plot")->type_name("FILE");
  command.add_option("--measure", options->quantity, "What to plot, and add to the table")
      ->transform(CLI::IsMember(keys, CLI::ignore_case))
      ->capture_default_str();
  command.add_flag("--json", options->json, "Print JSON instead of text");
  command.callback([options] { runSweep(*options); });
}

}  // namespace fjlab
