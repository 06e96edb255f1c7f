// A run as plain text.
#include <forkjoin/trace.hpp>

#include "java_place.hpp"
#include "selection.hpp"
#include "summary.hpp"
#include "wording.hpp"

#include <algorithm>
#include <ostream>
#include <set>
#include <sstream>

namespace forkjoin {
namespace {

using Row = std::vector<std::string>;

// The first row is the heading. Each column but the last is as wide as its widest cell.
void writeTable(std::ostream& out, std::vector<Row> rows) {
  if (rows.size() == 1) rows.emplace_back(rows.front().size()).back() = "(none)";
  std::vector<std::size_t> widths(rows.front().size() - 1);
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      out << row[i] << std::string(widths[i] + 2 - row[i].size(), ' ');
    }
    out << row.back() << '\n';
  }
}

// The folder would be the same on nearly every line.
Row rowOf(const tracing::Run& run, int step, const char* mark, std::string text) {
  const std::string place = run.placeOf(step);
  return {std::to_string(step) + mark, run.at(step).method, place.substr(place.rfind('/') + 1),
          std::move(text)};
}

// The first line starts with `opening`, and the others line up with it.
void writeWrapped(std::ostream& out, const std::string& opening, const std::string& text) {
  constexpr std::size_t kWidth = 100;
  std::string line = opening;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > opening.size() && line.size() + 1 + word.size() > kWidth) {
      out << line << '\n';
      line.assign(opening.size(), ' ');
    }
    line.append(" ").append(word);
  }
  out << line << '\n';
}

void writeFailure(std::ostream& out, const tracing::Failure& failure) {
  for (const std::string& fact : failure.state) writeWrapped(out, "   ", fact);
  if (!failure.clues.empty()) out << "  The steps that led there:\n";
  for (const tracing::Clue& clue : failure.clues) {
    constexpr std::size_t kWidth = 9;
    const std::string step = std::to_string(clue.step);
    writeWrapped(out, std::string(kWidth - step.size(), ' ') + step + ' ', clue.text);
  }
}

}  // namespace

void writeNarrative(std::ostream& out, const Trace& trace) { writeEvents(out, trace, {}); }

void writeEvents(std::ostream& out, const Trace& trace, const TraceFilter& filter) {
  const tracing::Run& run = trace.run();
  const tracing::Selection selection(run, filter);
  std::map<int, const tracing::Clue*> clues;
  if (run.failure) {
    for (const tracing::Clue& clue : run.failure->clues) clues[clue.step] = &clue;
  }

  std::multimap<int, Row> lines;
  std::set<int> told;
  for (const tracing::Event& event : run.events) {
    const bool isClue = clues.contains(event.step) && event.kind != tracing::EventKind::clock;
    if (isClue) told.insert(event.step);
    if (!selection.has(event)) continue;
    lines.emplace(event.step, isClue ? rowOf(run, event.step, "!", clues[event.step]->text)
                                     : rowOf(run, event.step, "", run.sentence(event)));
  }
  for (const auto& [step, clue] : clues) {
    if (!told.contains(step) && selection.has(*clue)) {
      lines.emplace(step, rowOf(run, step, "!", clue->text));
    }
  }

  std::vector<Row> rows = {{"step", "method", "line", "event"}};
  for (auto& [step, row] : lines) rows.push_back(std::move(row));
  writeTable(out << run.title << '\n', std::move(rows));
}

void writeAccesses(std::ostream& out, const Trace& trace, const TraceFilter& filter) {
  const tracing::Run& run = trace.run();
  std::vector<Row> rows = {{"step", "method", "line", "Java", "access", "meaning"}};
  for (const int step : tracing::Selection(run, filter).steps()) {
    rows.push_back(rowOf(run, step, "", tracing::javaPlaceOf(run, step)));
    rows.back().push_back(run.lineOf(step));
    rows.back().push_back(tracing::sentenceOf(run, step));
  }
  writeTable(out << run.title << '\n', std::move(rows));
}

void writeSummary(std::ostream& out, const Trace& trace) {
  const tracing::Run& run = trace.run();
  const tracing::Summary summary = tracing::summarize(run);
  out << run.title << ": " << summary.headline << '\n';
  if (!run.outcome.empty()) writeWrapped(out, "  !", run.outcome);
  if (run.failure) writeFailure(out, *run.failure);
  for (const tracing::Reason& reason : summary.reasons) writeWrapped(out, "  -", reason.text);

  for (const tracing::Landmark& landmark : summary.landmarks) {
    const auto isAtLandmark = [&](const tracing::Event& event) {
      return event.step == landmark.step && event.kind != tracing::EventKind::clock;
    };
    out << "  The " << landmark.title << " is at step " << std::to_string(landmark.step) << ", "
        << run.placeOf(landmark.step) << " (" << run.at(landmark.step).method << "):\n";
    writeWrapped(out, "   ",
                 run.sentence(*std::find_if(run.events.begin(), run.events.end(), isAtLandmark)));
  }
}

}  // namespace forkjoin
