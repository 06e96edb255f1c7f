// fjlab diagnose: arguments and JSON.

#include "cli/commands.hpp"
#include "diagnose/diagnosis.hpp"
#include "diagnose/input.hpp"

namespace fjlab {
namespace {

struct DiagnoseOptions {
  std::string file;
  diagnose::Hints hints;
  bool json = false;
};

template <class Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json toJson(const diagnose::Diagnosis& pool) {
  Json workers = Json::array();
  for (const diagnose::Group& group : pool.groups) {
    workers.push_back({{"state", nameOf(group.state)},
                       {"call", group.call},
                       {"from", group.from},
                       {"threads", group.threads}});
  }
  Json findings = Json::array();
  for (const diagnose::Finding& finding : pool.findings) {
    findings.push_back({{"id", finding.id},
                        {"confidence", nameOf(finding.confidence)},
                        {"text", finding.text},
                        {"advice", finding.advice},
                        {"cite", finding.cite}});
  }
  return {{"name", pool.name},
          {"jdk", orNull(pool.java)},
          {"parallelism", orNull(pool.parallelism)},
          {"queued", orNull(pool.queued)},
          {"observations", pool.observations},
          {"moved", orNull(pool.moved)},
          {"summary", pool.summary},
          {"workers", workers},
          {"findings", findings},
          {"notes", pool.notes}};
}

void run(const DiagnoseOptions& options) {
  const diagnose::Report report =
      diagnose::diagnose(diagnose::readPools(diagnose::readInput(options.file)), options.hints);
  if (options.json) {
    Json json = {{"pools", Json::array()}, {"omittedPools", report.omittedPools}};
    for (const diagnose::Diagnosis& pool : report.pools) json["pools"].push_back(toJson(pool));
    printJson(json);
  } else {
    print(toMarkdown(report));
  }
  if (std::ranges::any_of(report.pools, &diagnose::Diagnosis::hasFinding)) {
    throw CLI::RuntimeError(kFound);
  }
}

}  // namespace

void addDiagnoseCommand(CLI::App& app) {
  constexpr int kMaximumParallelism = 0x7fff;
  const auto options = std::make_shared<DiagnoseOptions>();
  CLI::App& command =
      *app.add_subcommand("diagnose", "Say what is wrong with the pools in a thread dump or a log");
  command
      .add_option("file", options->file,
                  "Thread dumps, toString() lines or snapshots; - for standard input")
      ->required();
  command
      .add_option("--jdk", options->hints.java, "The JDK that printed it, if the text does not say")
      ->transform(wholeNumber(7, 25));
  command
      .add_option("--parallelism", options->hints.parallelism,
                  "The parallelism of each pool for which the text gives none")
      ->transform(wholeNumber(1, kMaximumParallelism));
  command.add_flag("--json", options->json, "Print JSON instead of Markdown");
  command.callback([options] { run(*options); });
}

}  // namespace fjlab
