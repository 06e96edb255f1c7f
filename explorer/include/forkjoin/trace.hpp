// Records one run of `forkjoin::explore`, and writes it as a narrative, a page, or data.
//
//   forkjoin::Trace trace("my program");
//   forkjoin::explore({.schedules = 1, .onStep = trace.recorder()}, body);
//   forkjoin::writeHtml(file, {&trace});
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#ifndef FORKJOIN_SIM
#error "<forkjoin/trace.hpp> needs the simulated back end: link forkjoin::sim"
#endif

#include <forkjoin/explore.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin {

namespace tracing {
class Recorder;
struct Run;
}  // namespace tracing

// What traces call this task, in place of a name such as `t5`. It makes no step.
inline void labelTask(const port::Object& task, std::string_view text) {
  sim::label(task.identity(), text);
}

class Trace {
 public:
  // A longer run is not kept, and the writers throw `std::length_error` for it.
  static constexpr std::size_t kMaxSteps = 1'000'000;

  // Puts a `sim::note`, given as "key value", into words that follow the thread's name, or gives ""
  // to leave it out.
  using NoteWording = std::function<std::string(std::string_view)>;

  explicit Trace(std::string_view title);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  // For `ExploreOptions::onStep`. Each run replaces the one before.
  [[nodiscard]] std::function<void(const sim::Step&, const sim::Simulation&)> recorder();

  // Holds from the next run on. Until then, every note is told as it is.
  void setNoteWording(NoteWording wording);

  // Shown with the summary.
  void setOutcome(std::string_view text);
  // What the explorer found in the recorded run. The trace then tells the steps that led there.
  void setFinding(const Finding& finding);

  [[nodiscard]] bool isTooLong() const;

  // For the writers. Throws if no run has been recorded, or one that was too long.
  [[nodiscard]] const tracing::Run& run() const;

 private:
  friend class tracing::Recorder;

  std::shared_ptr<tracing::Recorder> recorder_;
};

// A part of a run. An empty list lets all through.
struct TraceFilter {
  // Names such as "main" and "worker 2", or numbers. One that no thread has matches nothing.
  std::vector<std::string> threads{};
  // Of events, such as "steal". The writers throw `std::invalid_argument` for an unknown one.
  std::vector<std::string> kinds{};
  int firstStep = 1;
  int lastStep = std::numeric_limits<int>::max();
};

// One line for each event, and for each step that led to a finding.
void writeNarrative(std::ostream& out, const Trace& trace);
// Those lines of the narrative that pass the filter.
void writeEvents(std::ostream& out, const Trace& trace, const TraceFilter& filter);
// One line for each step.
void writeAccesses(std::ostream& out, const Trace& trace, const TraceFilter& filter);
// How many threads there were, and why.
void writeSummary(std::ostream& out, const Trace& trace);
// The summary, the threads and the events.
void writeJson(std::ostream& out, const Trace& trace);

// One page that needs no other file, with the runs side by side under `heading`.
void writeHtml(std::ostream& out, const std::vector<const Trace*>& traces,
               std::string_view heading = "");
// The page of the run that `report` names, which it replays. Give the body and the options that
// `explore` had.
void writeReportHtml(std::ostream& out, const ExploreReport& report,
                     const std::function<void()>& body, ExploreOptions options = {});
// Trace Event JSON, with a process for each run and a microsecond for each step.
void writePerfetto(std::ostream& out, const std::vector<const Trace*>& traces);

}  // namespace forkjoin

#include <forkjoin/port/base/epilogue.hpp>
