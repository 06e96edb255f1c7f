#include "diagnose/counts.hpp"

#include <utility>

#include "designs.hpp"
#include "diagnose/text.hpp"

namespace fjlab::diagnose {
namespace {

using Life = Counts::Life;

std::optional<Life> lifeOf(std::string_view word) {
  if (isOneOf(word, {"Running", "running"})) return Life::running;
  if (isOneOf(word, {"Shutting down", "shut down"})) return Life::shuttingDown;
  if (isOneOf(word, {"Terminating", "stopping"})) return Life::stopping;
  if (word == "Terminated") return Life::terminated;
  return std::nullopt;
}

std::string_view lastWord(std::string_view text) { return afterLast(text, " \t[({=:,>\"'`|"); }

// From just after "parallelism = ".
bool takeFigures(std::string_view& text, Counts& counts) {
  return take(text, counts.parallelism) && take(text, ", size = ") && take(text, counts.size) &&
         take(text, ", active = ") && take(text, counts.active) && take(text, ", running = ") &&
         take(text, counts.running.emplace()) && take(text, ", steals = ") &&
         take(text, counts.steals) && take(text, ", tasks = ") && take(text, counts.tasks) &&
         take(text, ", submissions = ") && take(text, counts.submissions);
}

// Which of the waiting workers the pool knows about is settled in `endSnapshot`.
std::optional<State> stateOf(std::string_view activity) {
  if (isOneOf(activity, {"idle, parked", "idle, awake", "parked"})) return State::idle;
  if (isOneOf(activity, {"running a task", "joining", "awake"})) return State::running;
  if (isOneOf(activity, {"not started", "ended"})) return State::unknown;
  if (activity == "blocked in a join") return State::joining;
  if (activity == "waiting") return State::managed;
  return std::nullopt;
}

}  // namespace

void CountsReader::read(std::string_view line) {
  if (snapshot_ != nullptr && readSnapshotQueue(line)) return;
  if (!contains(line, ", parallelism ")) return;
  endSnapshot();
  if (!readSnapshotHeading(line)) readToStrings(line);
}

std::vector<Pool> CountsReader::finish() {
  endSnapshot();
  return std::move(pools_);
}

void CountsReader::readToStrings(std::string_view line) {
  constexpr std::string_view kMark = ", parallelism = ";
  for (std::size_t at = line.find(kMark); at != kNowhere; at = line.find(kMark)) {
    std::string_view before = line.substr(0, at);
    line.remove_prefix(at + kMark.size());
    const std::string_view level = afterLast(before, "[");
    const std::optional<Life> life = lifeOf(level);
    if (!life) continue;
    before.remove_suffix(std::min(before.size(), level.size() + 1));
    Counts counts;
    counts.life = *life;
    if (!takeFigures(line, counts)) {
      sawFragment_ = true;
      continue;
    }
    const std::string_view name = lastWord(before);
    poolNamed(name.empty() ? "ForkJoinPool" : name).counts.push_back(counts);
  }
}

// ForkJoinPool-1 (JDK 8): running, parallelism 3, 1 of 3 workers active, ctl 0x...
bool CountsReader::readSnapshotHeading(std::string_view line) {
  const std::size_t at = line.rfind(", parallelism ");
  const std::size_t close = line.rfind("): ", at);
  const std::size_t open = line.rfind(" (", close);
  if (close == kNowhere || open == kNowhere) return false;
  const std::optional<Life> life = lifeOf(after(line.substr(close, at - close), "): "));
  std::string_view rest = line.substr(at);
  Counts counts;
  if (!life || !take(rest, ", parallelism ") || !take(rest, counts.parallelism) ||
      !take(rest, ", ") || !take(rest, counts.active) || !take(rest, " of ") ||
      !take(rest, counts.size) || !take(rest, " workers active")) {
    return false;
  }
  counts.life = *life;
  const std::string_view name = lastWord(line.substr(0, open));
  prefixLength_ = open - name.size();
  snapshot_ = &poolNamed(name);
  snapshot_->counts.push_back(counts);
  snapshot_->sightings.emplace_back();
  for (const auto* const design : forkjoin::sim::designs()) {
    if (design->title == after(line.substr(open, close - open), "("))
      snapshot_->java = design->java;
  }
  return true;
}

//   ForkJoinPool-1-worker-1: idle, parked, 0 queued (base 4096, top 4096)
//   shared queue 2: 1 queued (base 4096, top 4097)
bool CountsReader::readSnapshotQueue(std::string_view line) {
  const std::size_t at = line.rfind(" queued (base ");
  const std::size_t colon = line.rfind(": ", at);
  if (at == kNowhere || colon == kNowhere) return false;
  std::string_view activity = after(line.substr(colon, at - colon), ": ");
  std::string_view number = afterLast(activity, " ");
  activity.remove_suffix(std::min(activity.size(), number.size() + 2));
  std::int64_t queued = 0;
  if (!take(number, queued) || queued != static_cast<std::int32_t>(queued)) return false;

  Counts& counts = snapshot_->counts.back();
  std::string_view positions = after(line.substr(at), "base ");
  // Each steal advances a base.
  if (std::int64_t base = 0; take(positions, base))
    counts.steals += static_cast<std::int32_t>(base);
  const std::optional<State> state = stateOf(activity);
  (state ? counts.tasks : counts.submissions) += queued;
  if (!state) return true;

  Thread& worker = snapshot_->sightings.back().workers.emplace_back();
  const std::string_view label = line.substr(0, colon);
  const std::size_t indent = label.find("  ", std::min(prefixLength_, label.size()));
  worker.name = worker.id = indent == kNowhere ? lastWord(label) : label.substr(indent + 2);
  worker.state = *state;
  // Whether a join is stuck depends on the other workers, which the rule for it asks about.
  worker.isStuck = state == State::joining;
  if (worker.isStuck) worker.wait = Wait::join;
  worker.stackHash = std::hash<std::string_view>()(upTo(line.substr(at), ")"));
  return true;
}

// A worker that sleeps and still counts as active has blocked without the pool's knowledge.
void CountsReader::endSnapshot() {
  if (snapshot_ == nullptr) return;
  const Counts& counts = snapshot_->counts.back();
  Sighting& sighting = snapshot_->sightings.back();
  sighting.isCutShort = std::ssize(sighting.workers) < counts.size;
  std::int64_t unexplained = counts.active > counts.size ? 0 : counts.active;
  unexplained -= std::ranges::count(sighting.workers, State::running, &Thread::state);
  unexplained -= std::max(counts.size - std::ssize(sighting.workers), std::int64_t{0});
  for (const State asleep : {State::managed, State::joining}) {
    for (Thread& worker : sighting.workers) {
      if (worker.state != asleep || unexplained-- <= 0) continue;
      worker.state = State::blocked;
      worker.wait = Wait::other;
    }
  }
  snapshot_ = nullptr;
}

Pool& CountsReader::poolNamed(std::string_view name) {
  const auto [entry, isNew] = indexByName_.emplace(name, pools_.size());
  if (isNew) pools_.emplace_back().name = name;
  return pools_[entry->second];
}

}  // namespace fjlab::diagnose
