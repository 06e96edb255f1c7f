#include <forkjoin/trace.hpp>

#include "failure.hpp"
#include "recorder.hpp"

#include <algorithm>
#include <stdexcept>

namespace forkjoin {
namespace {

// A failed assertion's message has several lines.
std::string inOneLine(std::string text) {
  const auto isBreak = [](char letter) {
    return letter == '\n' || letter == '\r' || letter == '\t';
  };
  std::replace_if(text.begin(), text.end(), isBreak, ' ');
  return text;
}

}  // namespace

Trace::Trace(std::string_view title) : recorder_(std::make_shared<tracing::Recorder>()) {
  recorder_->run.title = tracing::printable(title);
  setNoteWording([](std::string_view note) { return std::string("notes: ").append(note); });
}

Trace::~Trace() = default;

std::function<void(const sim::Step&, const sim::Simulation&)> Trace::recorder() {
  return [recorder = recorder_](const sim::Step& step, const sim::Simulation& simulation) {
    recorder->observe(step, simulation);
  };
}

void Trace::setNoteWording(NoteWording wording) {
  if (!wording) throw std::invalid_argument("the wording of notes is null");
  recorder_->wording = std::move(wording);
}

void Trace::setFinding(const Finding& finding) {
  if (run().keepsSteps) recorder_->run.failure = tracing::explainFailure(run(), finding);
  setOutcome(std::string("Found: ") + toString(finding.kind) + ": " + inOneLine(finding.message));
}

void Trace::setOutcome(std::string_view text) { recorder_->run.outcome = tracing::printable(text); }

bool Trace::isTooLong() const { return recorder_->isTooLong; }

const tracing::Run& Trace::run() const {
  const tracing::Run& run = recorder_->run;
  if (isTooLong()) {
    throw std::length_error(run.title + ": the run has more than " + std::to_string(kMaxSteps) +
                            " steps, which is the most that a trace holds; try less work");
  }
  if (run.length() == 0) {
    throw std::logic_error(run.title + ": nothing has been recorded; give Trace::recorder() to " +
                           "forkjoin::explore as ExploreOptions::onStep");
  }
  return run;
}

void writeReportHtml(std::ostream& out, const ExploreReport& report,
                     const std::function<void()>& body, ExploreOptions options) {
  if (report.token.empty()) throw std::invalid_argument("the report is not one from explore");
  Trace trace("The run");
  options.replay = report.token;
  options.onStep = trace.recorder();
  const ExploreReport replayed = explore(options, body);
  if (replayed.finding) {
    trace.setFinding(*replayed.finding);
  } else if (report.finding) {
    trace.setOutcome("This replay did not fail, but the search found: " +
                     inOneLine(report.finding->message));
  }
  writeHtml(out, {&trace}, "Replay token " + report.token);
}

}  // namespace forkjoin
