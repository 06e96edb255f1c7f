#include "workloads/model_run.hpp"

#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/thread.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

namespace fjlab {
namespace {

namespace sim = forkjoin::sim;
namespace tracing = forkjoin::tracing;
using sim::kPicosPerNano;

static_assert(kMostModelledCores == sim::kMostCores);

constexpr Number kStepsBetweenReports = 1 << 18;
constexpr Number kMostStepsWithoutTask = 300'000'000;
constexpr std::size_t kHotspots = 5;

sim::Picos picosOf(double nanos) { return std::llround(nanos * kPicosPerNano); }

sim::Prices pricesOf(const Parameters& given) {
  return {picosOf(given.hit),     picosOf(given.locked), picosOf(given.transfer),
          picosOf(given.syscall), picosOf(given.wake),   picosOf(given.start),
          picosOf(given.slice)};
}

std::vector<Hotspot> hottest(const std::vector<tracing::NamedCounts>& costliestFirst,
                             sim::Picos whole) {
  std::vector<Hotspot> hotspots;
  for (const auto& [name, counts] : costliestFirst) {
    if (hotspots.size() == kHotspots) break;
    const double share = static_cast<double>(counts.picos) / static_cast<double>(whole);
    hotspots.push_back({name, share, counts.transfers});
  }
  return hotspots;
}

}  // namespace

ModelRun::ModelRun(const Model& model, const forkjoin::about::Description& design)
    : model_(model),
      prices_(pricesOf(model.parameters)),
      // The workload has a limit of its own on threads.
      simulation_({.processors = model.cores, .maxLiveThreads = 1 << 16, .nanosPerStep = 0}),
      cores_(simulation_, model.cores, prices_, design.layout, model.seed,
             [this](const auto& step, const auto& charge) { return observe(step, charge); }) {
  current_ = this;
}

ModelRun::~ModelRun() { current_ = nullptr; }

void ModelRun::run(std::function<void()> program) {
  const bool hasEnded = simulation_.run(cores_, std::move(program));
  for (const sim::Uncaught& uncaught : simulation_.uncaughtExceptions()) {
    throw Unfinished(uncaught.threadName + " threw " +
                     forkjoin::port::describe(uncaught.exception));
  }
  if (hasEnded) return;
  if (steps_ - stepsAtLastTask_ < kMostStepsWithoutTask) {
    throw Unfinished("every thread is waiting, and none has a timeout");
  }
  throw Unfinished(std::string(phase_ == Phase::shutdown ? "the pool has not shut down in "
                                                         : "no task has begun for ") +
                   std::to_string(kMostStepsWithoutTask) + " steps");
}

bool ModelRun::observe(const sim::Step& step, const sim::Charge& charge) {
  const tracing::Counts modelled{
      .lockWaits = charge.waitedForLock, .transfers = charge.transfers, .picos = charge.time};
  costs_.enter(step, methods_.follow(step), phase_, modelled);
  if (phase_ == Phase::work && step.op == sim::Op::wait && step.object.kind == sim::Kind::thread) {
    slept_ += step.values[0].number * kPicosPerNano;
  }
  if (++steps_ % kStepsBetweenReports == 0 && model_.onProgress) {
    constexpr std::array kPhases{"starting the pool", "working", "shutting down"};
    model_.onProgress(std::string(kPhases.at(static_cast<std::size_t>(phase_))) + ", " +
                      std::to_string(steps_) + " steps so far");
  }
  return steps_ - stepsAtLastTask_ < kMostStepsWithoutTask;
}

void ModelRun::planStart(int threads) {
  const Picos toStartOne = prices_.start + 2 * (prices_.wake + prices_.syscall);
  const Picos toGoIdle = Picos{100} * model_.cores * (prices_.transfer + prices_.locked);
  plannedStart_ = cores_.now() + 2 * (threads + 1) * toStartOne + toGoIdle;
}

void ModelRun::awaitStart() {
  const Picos left = std::max<Picos>(plannedStart_ - cores_.now(), 0);
  forkjoin::Thread::sleep(std::chrono::nanoseconds(left / kPicosPerNano));
  if (std::exchange(phase_, Phase::work) == Phase::work) return;
  workBegun_ = cores_.now();
  idle_ = -cores_.idleTime();
}

void ModelRun::spend(Number units) {
  const Picos time = units * picosOf(model_.parameters.work);
  cores_.spend(time);
  spent_ += time;
  stepsAtLastTask_ = steps_;
}

void ModelRun::finishWork() {
  phase_ = Phase::shutdown;
  workEnded_ = cores_.now();
  idle_ += cores_.idleTime();
  stepsAtLastTask_ = steps_;
}

void ModelRun::addFiguresTo(Measurement& measurement) const {
  const tracing::PhaseCosts work = costs_.of(Phase::work);
  Counters& counters = measurement.counters;
  counters.modelledNanoseconds = (workEnded_ - workBegun_) / kPicosPerNano;
  counters.serialNanoseconds = (spent_ + slept_) / kPicosPerNano;
  counters.transfers = work.total.transfers;
  counters.accesses = work.total.accesses;
  counters.locked = work.total.locked;
  counters.failedCas = work.total.failedCas;
  counters.lockWaits = work.total.lockWaits;
  counters.probes = work.total.probes;
  counters.parks = work.total.parks;
  counters.wakeUps = work.total.wakeUps;
  counters.refusals = work.total.refusals;
  counters.shutdownSteps = costs_.of(Phase::shutdown).total.steps;
  counters.shutdownNanoseconds = (cores_.now() - workEnded_) / kPicosPerNano;

  const auto available = static_cast<double>(workEnded_ - workBegun_) * model_.cores;
  measurement.idlePercent = 100 * std::clamp(static_cast<double>(idle_) / available, 0.0, 1.0);
  const Picos whole = work.total.picos + spent_;
  measurement.shareOfTasks = static_cast<double>(spent_) / static_cast<double>(whole);
  measurement.hottestFields = hottest(work.fields, whole);
  measurement.hottestMethods = hottest(work.methods, whole);
}

}  // namespace fjlab
