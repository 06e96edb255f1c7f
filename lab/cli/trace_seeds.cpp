// fjlab trace --seeds.
#include "cli/commands.hpp"
#include "cli/trace.hpp"
#include "trace/summary.hpp"

namespace fjlab {

void tabulateSeeds(const forkjoin::scenario::Scenario& scenario, const TraceArguments& arguments,
                   Range seeds) {
  constexpr std::int64_t kMostSeeds = 10'000;
  constexpr const char* kRow = "{:<8}{:>8}{:>9}{:>9}{:>6}{:>8}{:>8}{}{}\n";
  if (seeds.last - seeds.first >= kMostSeeds) {
    throw std::invalid_argument(fmt::format("--seeds: at most {} at a time", kMostSeeds));
  }
  Json rows = Json::array();
  bool failed = false;
  for (const auto target :
       forkjoin::scenario::chooseTargets(&scenario, arguments.variant, arguments.exact, {})) {
    for (std::int64_t index = 0; index <= seeds.last - seeds.first && !printError(); ++index) {
      const auto seed = static_cast<std::uint64_t>(seeds.first + index);
      const forkjoin::scenario::TracedRun run(scenario, target, seed, {},
                                              forkjoin::scenario::Keep::counts);
      const auto counts = forkjoin::tracing::summarize(run.trace.run());
      const int steps = run.trace.run().length();
      const char* const finding = run.report.finding ? toString(run.report.finding->kind) : "";
      failed |= run.report.failed();
      if (rows.empty() && !arguments.json) {
        print(fmt::format(kRow, "variant", "seed", "steps", "threads", "peak", "spares", "steals",
                          "  ", "finding"));
      }
      rows.push_back({{"variant", target.variantName()},
                      {"seed", run.report.seed},
                      {"steps", steps},
                      {"createdThreads", counts.createdThreads},
                      {"peakThreads", counts.peakThreads},
                      {"spares", counts.spares},
                      {"steals", counts.steals},
                      {"finding", finding}});
      if (arguments.json) continue;
      print(fmt::format(kRow, target.variantName(), run.report.seed, steps, counts.createdThreads,
                        counts.peakThreads, counts.spares, counts.steals,
                        run.report.failed() ? "  " : "", finding));
    }
  }
  if (arguments.json) printJson(Json{{"scenario", arguments.scenario}, {"rows", rows}});
  if (failed) throw CLI::RuntimeError(kFound);
}

}  // namespace fjlab
