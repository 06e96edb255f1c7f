// Counts what the steps of a run cost, by Java method and by field. It keeps no step.
#pragma once

#include "methods.hpp"

#include <forkjoin/sim/step.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace forkjoin::tracing {

struct Counts {
  Counts& operator+=(const Counts& other);

  std::int64_t steps = 0;
  std::int64_t accesses = 0;
  std::int64_t locked = 0;
  std::int64_t failedCas = 0;
  std::int64_t lockWaits = 0;
  std::int64_t probes = 0;
  std::int64_t parks = 0;
  std::int64_t wakeUps = 0;
  std::int64_t refusals = 0;
  // Only the model of cores has these.
  std::int64_t transfers = 0;
  std::int64_t picos = 0;
};

struct CountName {
  const char* key;    // in JSON
  const char* label;  // in a table
  std::int64_t Counts::*member;
};

// The exact ones.
inline constexpr std::array kCountNames{CountName{"steps", "steps", &Counts::steps},
                                        CountName{"accesses", "accesses", &Counts::accesses},
                                        CountName{"locked", "locked", &Counts::locked},
                                        CountName{"failedCas", "failed CAS", &Counts::failedCas},
                                        CountName{"lockWaits", "lock waits", &Counts::lockWaits},
                                        CountName{"probes", "probes", &Counts::probes},
                                        CountName{"parks", "parks", &Counts::parks},
                                        CountName{"wakeUps", "wake-ups", &Counts::wakeUps},
                                        CountName{"refusals", "refusals", &Counts::refusals}};

enum class Phase : std::uint8_t { startUp, work, shutdown };

struct NamedCounts {
  std::string name;
  Counts counts;
};

// Each list has the costliest first: by modelled time, or else by steps.
struct PhaseCosts {
  Counts total;
  std::vector<NamedCounts> methods;
  std::vector<NamedCounts> fields;  // monitors too, and no step that has neither
};

// A request to block that a pool has turned down. Only the thread's next step shows that.
struct Refusal {
  std::int64_t lastStep = 0;  // counted from 1
  const char* method = "";
  const char* why = "";
};

class CostBook {
 public:
  // `known` has what the step alone does not tell: a wait for a monitor, and the model's figures.
  std::optional<Refusal> enter(const sim::Step& step, const Credit& credit, Phase phase,
                               Counts known);

  [[nodiscard]] PhaseCosts of(Phase phase) const;

 private:
  // Such as `pool.ctl`, or `queue.array[]` for any element of that array.
  struct Field {
    sim::Kind owner = sim::Kind::other;
    const char* name = nullptr;
    bool isElement = false;

    [[nodiscard]] bool operator<(const Field& other) const;
    [[nodiscard]] std::string toString() const;
  };

  struct Page {
    std::map<const char*, Counts> methods;
    std::map<Field, Counts> fields;
  };

  struct Request {
    int firstLine = 0;
    Phase phase = Phase::work;
    Refusal ifRefused;
  };

  struct Undecided {
    Credit credit;
    Phase phase = Phase::work;
    Counts counts;
  };

  struct ThreadState {
    std::optional<Request> request;
    bool isWaitingForLock = false;
    std::vector<Undecided> undecided;
  };

  Page& pageOf(Phase phase) { return pages_.at(static_cast<std::size_t>(phase)); }
  std::optional<Refusal> followRequest(const sim::Step& step, const Credit& credit, Phase phase);
  void addToMethod(ThreadState& thread, const Credit& credit, Phase phase, const Counts& counts);
  std::optional<Field> fieldOf(const sim::Step& step, const about::Description* design);

  std::array<Page, 3> pages_;
  std::vector<ThreadState> threads_;
  // The field that holds each array, and each registry.
  std::vector<Field> arrays_;
  std::vector<Field> registries_;
  std::int64_t steps_ = 0;
};

}  // namespace forkjoin::tracing
