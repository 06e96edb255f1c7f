#include "trial.hpp"

#include "checks.hpp"
#include "loop_watch.hpp"
#include "narrator.hpp"
#include "random_strategy.hpp"

#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <string_view>

namespace forkjoin::sim {
namespace {

using Verdict = Finding::Kind;

Settings settingsOf(const Experiment& experiment) {
  Settings settings = experiment.options.settings;
  settings.switchedOff = switchesOffIn(experiment.version);
  return settings;
}

class Trial;
constinit Trial* currentTrial = nullptr;

class Trial final : public Scheduler {
 public:
  Trial(const Experiment& experiment, std::uint64_t seed, Strategy& strategy, bool observed)
      : options_(experiment.options),
        withheld_(experiment.withheld),
        watchdog_(experiment.watchdog),
        threadLocals_(*experiment.threadLocals),
        strategy_(strategy),
        observed_(observed),
        settings_(settingsOf(experiment)),
        simulation_(settings_),
        subject_(experiment.makeSubject()) {
    result_.schedule.seed = seed;
    result_.schedule.version = experiment.version;
    if (strategy.wantsFootprints()) simulation_.recordFootprints();
    result_.gaps.mayLoadStale = strategy.wantsStaleLoads();
    if (strategy.wantsStaleLoads()) simulation_.keepOldStores();
    watchdog_.follow(&result_.schedule);
    currentTrial = this;
  }

  // Threads that have not ended may still point into the subject.
  ~Trial() override {
    currentTrial = nullptr;
    watchdog_.follow(nullptr);
    static auto* const stuckSubjects = new std::vector<std::unique_ptr<ExploreSubject>>();
    if (!simulation_.liveThreads().empty()) stuckSubjects->push_back(std::move(subject_));
  }

  // After a finding the run goes on unobserved, so that its threads end and its memory is freed.
  TrialResult run() {
    runToRest([this] { subject_->run(); });
    if (!spinsForEver_ && !simulation_.misuse()) checkPools();
    const std::vector<ThreadStatus> left = simulation_.liveThreads();
    const auto isIdleWorker = [](const ThreadStatus& thread) {
      return thread.isWorker && thread.readiness == Readiness::parked;
    };
    result_.stuck = spinsForEver_ || simulation_.misuse() ||
                    !std::all_of(left.begin(), left.end(), isIdleWorker);

    if (!result_.stuck) {
      record(subject_->check(simulation_));
      result_.stuck = !runToRest([this] { subject_->close(); });
    }
    if (result_.stuck) record(Verdict::deadlock, "every thread is waiting, and none has a timeout");
    if (!result_.finding) result_.steps = simulation_.stepCount();
    result_.persistedInVain = loops_.hasPersistedInVain();
    result_.correctedFaults = describeCorrected(simulation_.correctedFaults());
    result_.escapedExceptions = simulation_.unseenExceptions();
    for (const Uncaught& uncaught : simulation_.uncaughtExceptions()) {
      if (uncaught.onWorker)
        result_.escapedExceptions.push_back(port::describe(uncaught.exception));
    }
    watchdog_.follow(nullptr);
    return std::move(result_);
  }

  bool failCheck(std::string message) {
    if (watchdog_.isPaused()) return false;
    if (!failedCheck_) failedCheck_ = std::move(message);
    return true;
  }

 private:
  bool runToRest(std::function<void()> body) {
    const bool ended = simulation_.run(*this, std::move(body));
    watchdog_.pause();
    reportFootprint();
    checkThreadsOwnFindings();
    checkExceptions();
    return ended;
  }

  int pick(std::span<const ThreadStatus> threads) override {
    reportFootprint();
    checkThreadsOwnFindings();
    if (holdsOutsiders_ && !loops_.isSpinning()) {
      Roster workers;
      for (const ThreadStatus& thread : threads) {
        if (thread.isWorker) workers.update(thread);
      }
      if (!workers.ready().empty()) return pickAmong(workers);
      checkPools();
    }
    holdsOutsiders_ = false;
    return pickAmong(simulation_.roster());
  }

  int pickAmong(const Roster& threads) {
    const ThreadStatus* const ready = threads.nextReady(previous_);
    if (ready == nullptr) checkPools();
    const ThreadStatus* const next = ready != nullptr ? ready : threads.earliestTimeout();
    if (next == nullptr || isLivelocked(threads)) return kStop;

    Choice choice{threads, previous_, next->number, result_.fingerprint};
    choice.followsPause = std::exchange(hasPaused_, false);
    choice.isMidTurn = choice.readinessOf(previous_) == Readiness::ready && !choice.followsPause &&
                       (streak_ < kQuantum || persists(threads));
    if (choice.isMidTurn) choice.byDefault = previous_;

    int chosen = choice.byDefault;
    if (!result_.finding) {
      if (followsStrategy()) chosen = strategy_.choose(choice);
      remember(choice, chosen);
    }
    streak_ = chosen == previous_ ? streak_ + 1 : 0;
    previous_ = chosen;
    const ThreadStatus& running = *threads.find(chosen);
    runningWorker_ = running.isWorker;
    owesFootprint_ = strategy_.wantsFootprints();
    watchdog_.resume(chosen, running.source);
    return chosen;
  }

  [[nodiscard]] bool followsStrategy() const {
    return !result_.finding && !loops_.isSpinning() && !hasWithheld_;
  }

  int takes(Liberty liberty, int most) override { return offer(liberty, most, {}); }

  int offer(Liberty liberty, int most, const SourceLine& source) {
    if (!followsStrategy()) return 0;
    TakenLiberty taken{previous_, liberty, entryFor(stepCounts_, previous_), most};
    taken.extent = strategy_.takes({taken, source, result_.fingerprint});
    if (taken.extent == 0) return 0;
    result_.schedule.liberties.push_back(taken);
    hasPaused_ = liberty == Liberty::pause;
    if (observed_) narrator_.took(taken);
    return taken.extent;
  }

  // For a thread that has yielded or had its quantum.
  bool persists(const Roster& threads) {
    Persistence& persistence = loops_.persistence();
    if (persistence.mayBeOffered() && threads.ready().size() > 1) {
      const int steps = offer(Liberty::persistence, kLongestLoop, persistence.loop());
      if (steps > 0) persistence.take(steps);
    }
    return persistence.holds();
  }

  void reportFootprint() {
    if (std::exchange(owesFootprint_, false)) {
      strategy_.onFootprint(previous_, simulation_.footprint());
    }
  }

  void remember(const Choice& choice, int chosen) {
    if (observed_) narrator_.switching(choice, chosen);
    if (loops_.isSpinning()) return;

    const bool deviates = chosen != choice.byDefault;
    if (deviates) result_.schedule.deviations.push_back({gap_, chosen});
    gap_ = deviates ? 0 : gap_ + 1;

    const bool waiting = choice.readinessOf(chosen) != Readiness::ready;
    if (waiting || result_.slices.empty() || result_.slices.back().thread != chosen) {
      result_.slices.push_back({chosen, 0, waiting});
    }
    ++result_.slices.back().steps;
  }

  void onStep(const Step& step) override {
    if (loops_.observe(step, runningWorker_)) streak_ = kQuantum;
    ++entryFor(stepCounts_, step.thread);
    result_.gaps.observe(step);
    if (step.op == Op::stv) record(bases_.check(step));
    if (step.op == Op::start) watchdog_.noteStart(step.object.number, step.source);
    if (step.op == Op::end) checkExceptions();
    if (result_.finding) return;

    addToFingerprint(step);
    if (!observed_) return;
    narrator_.stepped(step, loops_.isSpinning());
    threadLocals_.look();
    if (!options_.onStep) return;
    watchdog_.pause();
    options_.onStep(step, simulation_);
    watchdog_.resume(step.thread, step.source);
  }

  // Values are left out, since a program may well keep addresses in its variables.
  void addToFingerprint(const Step& step) {
    const auto thread = static_cast<std::size_t>(step.thread);
    std::uint64_t& history = entryFor(histories_, thread);
    const auto what = static_cast<std::uint64_t>(step.source.line) << 32 | thread << 8 |
                      static_cast<std::uint64_t>(step.op);
    result_.fingerprint -= history;
    history = port::splitMix(history ^ what);
    result_.fingerprint += history;
  }

  bool allowsRepair(const Deed& deed) override {
    if (result_.finding) return true;
    ++result_.repairActs[deed];
    if (!withheld_ || withheld_->deed != deed) return true;
    if (!std::exchange(hasWithheld_, true)) holdsOutsiders_ = withheld_->holdsOutsiders;
    return false;
  }

  // It depends on who asks and not on when, so that an edited schedule keeps its values.
  std::int32_t random(int thread, std::string_view kind) override {
    const std::uint64_t who = static_cast<std::uint64_t>(thread) * 16 + kind.size();
    const auto value =
        static_cast<std::int32_t>(Dice(Dice(who).next() ^ result_.schedule.seed).next());
    return value == 0 ? 1 : value;
  }

  bool isLivelocked(const Roster& threads) {
    std::optional<std::string> livelock = loops_.findLivelock(threads);
    if (!livelock) return spinsForEver_;
    spinsForEver_ = true;
    record(Verdict::livelock, std::move(*livelock));
    return true;
  }

  void checkPools() {
    if (options_.checkPools && !result_.finding) record(checkPoolsAtRest(simulation_, *subject_));
  }

  // A worker that an exception ends is the pool's business.
  void checkExceptions() {
    for (const Uncaught& uncaught : simulation_.uncaughtExceptions()) {
      if (uncaught.onWorker || result_.finding) continue;
      record(Verdict::exception,
             uncaught.threadName + " ended by throwing: " + port::describe(uncaught.exception));
    }
  }

  // A thread only notes these, since explaining one takes snapshots, which would be steps of its
  // own.
  void checkThreadsOwnFindings() {
    if (result_.finding) return;
    record(checkRace(simulation_));
    if (failedCheck_) record(Verdict::failedCheck, *failedCheck_);
    if (const auto& misuse = simulation_.misuse()) record(Verdict::misuse, *misuse);
  }

  void record(Verdict kind, std::string message) { record(Finding{kind, std::move(message)}); }

  void record(std::optional<Finding> finding) {
    if (result_.finding || !finding) return;
    result_.finding = std::move(finding);
    result_.steps = simulation_.stepCount();
    if (!observed_) return;
    addStaleLoads(*result_.finding, simulation_);
    threadLocals_.look();
    const bool sharesThreadLocals =
        !settings_.isScenario && stepCounts_.size() > 1 && threadLocals_.hasSeenChange();
    result_.explanation =
        describeDoubts(*result_.finding, simulation_, {sharesThreadLocals, loops_.hurriedBy()}) +
        narrator_.explain(simulation_, subject_->context());
  }

  const ExploreOptions& options_;
  const std::optional<Withholding> withheld_;
  Watchdog& watchdog_;
  ThreadLocalWatch& threadLocals_;
  Strategy& strategy_;
  const bool observed_;
  const Settings settings_;
  Simulation simulation_;
  std::unique_ptr<ExploreSubject> subject_;

  TrialResult result_;
  std::optional<std::string> failedCheck_;
  std::vector<std::uint64_t> histories_;   // a hash of each thread's steps
  std::vector<std::uint64_t> stepCounts_;  // by thread
  LoopWatch loops_{options_, settings_, simulation_, result_.gaps};
  bool hasPaused_ = false;
  Narrator narrator_;
  BaseWatch bases_;
  int previous_ = -1;
  bool runningWorker_ = false;
  bool owesFootprint_ = false;
  bool hasWithheld_ = false;  // after which the strategy's choices no longer fit
  bool holdsOutsiders_ = false;
  bool spinsForEver_ = false;
  std::uint64_t streak_ = 0;
  std::uint64_t gap_ = 0;
};

}  // namespace

TrialResult runTrial(const Experiment& experiment, std::uint64_t seed, Strategy& strategy,
                     bool observed) {
  return Trial(experiment, seed, strategy, observed).run();
}

}  // namespace forkjoin::sim

bool forkjoin::failCheck(std::string message) {
  return sim::currentTrial != nullptr && sim::currentTrial->failCheck(std::move(message));
}
