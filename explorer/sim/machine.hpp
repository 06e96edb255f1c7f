// The inside of a simulation: its threads, who holds which monitor, the clock and the names.
#pragma once

#include "causality.hpp"
#include "fiber.hpp"

#include <forkjoin/port/base/native_use.hpp>
#include <forkjoin/port/base/observer.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/sim/roster.hpp>
#include <forkjoin/sim/simulation.hpp>
#include <forkjoin/sim/variable.hpp>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace forkjoin::sim {

// What a thread's next step has to wait for.
enum class Awaits : std::uint8_t { nothing, monitor, notification, permit, thread, condition };

struct SimThread;

struct Monitor {
  port::Identity identity;
  const SimThread* holder = nullptr;
  std::vector<SimThread*> waiters;  // to lock it, or to be notified
  port::Shadow shadow;
};

struct SimThread final : port::ThreadRecord {
  static SimThread& of(ThreadRecord& record) { return static_cast<SimThread&>(record); }
  static const SimThread& of(const ThreadRecord& record) {
    return static_cast<const SimThread&>(record);
  }

  [[nodiscard]] bool isAlive() const { return started && !ended; }

  int number = -1;
  bool started = false;
  bool ended = false;
  bool permit = false;
  bool interrupted = false;
  bool notified = false;
  bool nextStartFails = false;

  // Of the step that it is waiting to make. `next` is known only for one that touches an object.
  SourceLine source;
  std::optional<std::pair<Op, port::Location>> next;
  Awaits awaits = Awaits::nothing;
  Monitor* monitor = nullptr;
  std::optional<std::int64_t> deadline;
  SimThread* joinee = nullptr;
  const std::function<bool()>* condition = nullptr;
  std::vector<SimThread*> joiners;
  // The call of a lock or a variable that it is in.
  port::Visit* visit = nullptr;
  // It has been offered no pause since its last step.
  bool mayPause = false;

  // Of its permit, its interrupt flag and its being alive.
  port::Shadow shadow;
  // Of whether it is waiting.
  port::Shadow waitShadow;

  port::Runnable body;
  std::unique_ptr<Fiber> fiber;
  port::Locals locals;
};

// What is known of a lock or a variable that has been destroyed.
struct Grave {
  const char* noun = "";
  std::string_view name;
  port::Site declared;
  int destroyer = 0;
};

inline Value numberValue(std::int64_t number) {
  return {.type = Value::Type::number, .number = number};
}

class Machine {
 public:
  explicit Machine(Settings given);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  // The one that exists, or null.
  static Machine* current() { return current_; }

  // Null unless the caller is a simulated thread, and so can make steps.
  static Machine* stepping() { return isOwnThread() ? stepping_ : nullptr; }
  // Null unless the caller is the real thread that the simulated ones run on.
  static Machine* onThisThread() { return isOwnThread() ? current_ : nullptr; }
  // For a caller that is not a simulated thread. During a run, only the scheduler may be that.
  static void noteOutsider(const SourceLine& source);

  // The same, for something that makes no sense outside a run.
  static Machine& require(const char* action);

  // Frees the machine or, if some threads have not ended, keeps what they hold reachable.
  static void dismantle(std::unique_ptr<Machine> machine);

  bool run(Scheduler& scheduler, std::function<void()> body);

  [[nodiscard]] SimThread& self() const { return *running_; }

  // Returns when the scheduler has chosen the calling thread, which it can only once `awaits` is
  // there.
  void awaitTurn(const SourceLine& source, Awaits awaits = Awaits::nothing);
  // Fills in the thread, the line and the time.
  void report(Step step);

  // Calls the scheduler, during which nothing is a step.
  template <class Call>
  auto consult(Call call) {
    const int ownErrno = errno;
    setStepping(false);
    decltype(call(*scheduler_)) answer{};
    const auto failure = port::attempt([&] { answer = call(*scheduler_); });
    if (failure && !schedulerFailure_) schedulerFailure_ = failure->exception();
    setStepping(true);
    errno = ownErrno;
    return answer;
  }

  [[nodiscard]] int decide(Liberty liberty, int most);
  // Lets the scheduler switch threads although no step comes next.
  void offerPause();
  // The calling thread does `deed`, which is undefined. It does not return, unless the check is
  // off.
  void stopForMisuse(const std::string& deed);
  // Such as `T1 (Thread-0)`.
  [[nodiscard]] std::string titleOf(int thread) const;

  void launch(SimThread& thread, port::Runnable body, std::size_t stackSize);
  Name nameOf(port::Identity identity);
  void label(port::Identity identity, std::string_view text);
  [[nodiscard]] bool isWaiting(const SimThread& thread) const;
  [[nodiscard]] ThreadStatus statusOf(const SimThread& thread) const;
  [[nodiscard]] const SimThread* findThread(int number) const;

  Value valueOf(const port::Operand& operand);

  // Whatever may change a thread's readiness calls this afterwards.
  void reconsider(const SimThread& thread);

  Monitor& monitorOf(port::Identity identity);
  void acquire(Monitor& monitor);
  void release(Monitor& monitor);

  void touch(const port::Shadow& shadow, port::Touch how, std::memory_order order,
             std::uint64_t flipped);
  void use(Use what) {
    if (recordsFootprints) footprint.push_back(what);
  }
  void accessPlain(const port::Shadow& shadow, const port::Nameplate& plate, Race::Access access);
  void writePlainWithoutStep(const port::Shadow& shadow, const port::Nameplate& plate,
                             port::Variable::Write write, const SourceLine& source);
  int chooseStore(const port::Shadow& shadow, const port::Nameplate& plate, std::memory_order order,
                  std::span<std::byte> seen);
  void accessAtomic(const port::Shadow& shadow, const port::Variable::Access& access,
                    Race::Access place);

  const std::uint64_t serial = ++machinesEver_;
  const Settings settings;
  std::int64_t now = 0;
  std::uint64_t steps = 0;
  std::vector<SimThread*> live;
  std::vector<Uncaught> uncaught;
  std::map<std::uint64_t, std::string> unseenFailures;  // by serial
  vocabulary::Switches correctedFaults;
  std::vector<Label> labels;
  std::vector<std::pair<const port::PoolWatch*, std::function<PoolSnapshot()>>> pools;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> singletons;
  std::unordered_map<std::uintptr_t, port::Identity> pointees;

  Roster roster;
  Causality causality;
  std::optional<Race> race;
  std::optional<std::string> misuse;
  std::vector<StaleLoad> staleLoads;
  std::unordered_map<const port::Nameplate*, Grave> graves;
  bool recordsFootprints = false;
  std::vector<Use> footprint;

 private:
  // The last `Plain` that was constructed at some address.
  struct Tenant {
    std::uint32_t word = 0;
    const SimThread* stackOwner = nullptr;
    bool isDestroyed = false;
  };

  static bool isOwnThread() { return std::this_thread::get_id() == ownThread_; }
  static void threadMain();
  static void refuseNativeCode();

  void setStepping(bool stepping) {
    stepping_ = stepping ? this : nullptr;
    vocabulary::onNativeUse = stepping ? refuseNativeCode : nullptr;
  }

  std::vector<SimThread*>* queueOf(const SimThread& thread);
  void setHolder(Monitor& monitor, const SimThread* holder);
  void noteChangeOfWait(const SimThread& thread);
  void checkPlain(std::uint32_t word, const port::Nameplate& plate, Race::Access access);
  [[nodiscard]] const SimThread* findStackOwner(const void* address) const;
  std::uint32_t wordOf(const port::Shadow& shadow);

  SimThread* chooseNext();
  [[nodiscard]] Readiness readinessOf(const SimThread& thread) const;
  Fiber& makeRunning(SimThread* next);
  void afterSwitch();

  static inline Machine* current_ = nullptr;
  static inline Machine* stepping_ = nullptr;
  static inline std::thread::id ownThread_;
  // The line of an access that another real thread has made during the run.
  static inline std::atomic<const char*> outsidersFile_{nullptr};
  static inline std::atomic<int> outsidersLine_{0};
  static inline std::uint64_t machinesEver_ = 0;
  static inline std::uint64_t shadowsEver_ = 0;

  const std::uint64_t shadowsBefore_ = shadowsEver_;
  port::Shadow threadNumbersShadow_;
  std::unordered_map<const port::Nameplate*, Tenant> tenants_;
  std::pair<std::uint64_t, std::size_t> lastFlip_;  // the bits, and their place in `footprint`

  Scheduler* scheduler_ = nullptr;
  std::exception_ptr schedulerFailure_;

  Fiber host_;
  SimThread* running_ = nullptr;
  std::unique_ptr<Fiber> exitedFiber_;
  std::vector<port::Ref<SimThread>> threads_;  // by number
  std::vector<SimThread*> awaitingConditions_;
  std::unordered_map<std::uint64_t, Monitor> monitors_;

  std::unordered_map<std::uint64_t, std::int32_t> numbers_;
  std::unordered_map<Kind, std::int32_t> nextNumber_;
  std::unordered_map<std::uint64_t, std::string> labelsOfUnnamed_;
  std::vector<std::vector<std::uintptr_t>> rootsOfStuckThreads_;
};

}  // namespace forkjoin::sim
