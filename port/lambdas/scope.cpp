#include <forkjoin/port/lambdas/scope.hpp>

#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <cxxabi.h>
#include <array>
#include <cstdint>
#include <mutex>
#include <type_traits>

// The Itanium ABI has this function. libc++abi exports it, but its header leaves it out.
#ifdef _LIBCPPABI_VERSION
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" __cxa_eh_globals* __cxa_get_globals();
}  // namespace __cxxabiv1
#endif

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// A simulation has to see who reads and who writes it.
using Epoch = std::conditional_t<kMakesSteps, Atomic<std::size_t>, std::atomic<std::size_t>>;

struct alignas(kContended) PaddedEpoch {
  Epoch number{0};
};

// A group may outlive the root of its tree, so the epochs are kept here. Trees that share one only
// walk more often. In a simulation all do, since nothing there may depend on an address.
constinit std::array<PaddedEpoch, kMakesSteps ? 1 : 256> epochs;

FORKJOIN_INLINE Epoch& epochAt(std::uint64_t place) {
  return epochs[static_cast<std::size_t>(place % epochs.size())].number;
}

// Never 0, which is the verdict of a scope that has none yet.
FORKJOIN_INLINE std::size_t readEpoch(std::uint64_t place) {
  return epochAt(place).load(std::memory_order_acquire) + 2;
}

}  // namespace

int countUncaught() noexcept {
  struct Globals {  // as that ABI lays them out
    void* caught;
    unsigned uncaught;
  };
  locals().uncaught = &reinterpret_cast<const Globals*>(abi::__cxa_get_globals())->uncaught;
  return static_cast<int>(*locals().uncaught);
}

std::uint64_t RunningBody::serial() {
  if (knownAs == 0) {
    knownAs = ++locals().lastBodySerial;
    ownLink = nullptr;
  }
  return knownAs;
}

Ref<ScopeLink> RunningBody::link() {
  serial();
  if (ownLink == nullptr) ownLink = make<ScopeLink>(scope).detach();
  return Ref<ScopeLink>(ownLink);
}

void RunningBody::forgetBody() noexcept {
  knownAs = 0;
  const auto link = Ref<ScopeLink>::adopt(ownLink);
  if (!link || link->hasOneOwner()) return;
  const std::lock_guard lock(link->mutex);
  link->scope = nullptr;
  noteCorrected(Switch::groupClungToItsMaker);
  scope.beginEpoch();
}

// Each scope on the way out that has no place yet gets one, so none is passed twice.
std::uint64_t Scope::place() const {
  const auto placeOf = [](const Scope& scope) {
    return scope.place_.load(std::memory_order_relaxed);
  };
  const Scope* outer = this;
  std::uint64_t levels = 0;
  for (; placeOf(*outer) == 0 && outer->parent() != nullptr; outer = outer->parent()) ++levels;
  std::uint64_t place = placeOf(*outer);
  if (place == 0) {
    place = kLevel + splitMix(reinterpret_cast<std::uintptr_t>(outer)) % kEpochs;
    outer->place_.store(place, std::memory_order_relaxed);
  }
  std::uint64_t inner = place += levels * kLevel;
  for (const Scope* scope = this; scope != outer; scope = scope->parent(), inner -= kLevel) {
    scope->place_.store(inner, std::memory_order_relaxed);
  }
  return place;
}

// Also for a thread's first scope, which does not know yet where to look.
void Scope::noteUnwinding() noexcept {
  home_.uncaughtAtStart = countUncaught();
  const int before = home_.outer != nullptr ? home_.outer->uncaughtAtStart : 0;
  if (home_.uncaughtAtStart > before && isOn(Switch::cleanUpRunsWhole)) becomeCleanUp();
}

void Scope::becomeCleanUp() noexcept {
  isRootOfCleanUp_.store(true, std::memory_order_relaxed);
  place_.store(place() | kInCleanUp, std::memory_order_relaxed);
}

GroupScope::GroupScope() {
  static_cast<void>(place());
  wasMadeInCleanUp_ = home_.outer != nullptr && home_.outer->scope.isCleanUp();
  isOfGroup_ = true;
  if (std::exchange(home_.outer, nullptr) != nullptr) farParent_ = locals().body->link();
}

void GroupScope::beginCleanUp() noexcept {
  if (!isOn(Switch::cleanUpRunsWhole) || isRootOfCleanUp_.load(std::memory_order_relaxed)) return;
  becomeCleanUp();
  beginEpoch();
}

void GroupScope::endCleanUp() noexcept {
  if (!isRootOfCleanUp_.load(std::memory_order_relaxed)) return;
  isRootOfCleanUp_.store(false, std::memory_order_relaxed);
  if (!wasMadeInCleanUp_) place_.store(place() & ~kInCleanUp, std::memory_order_relaxed);
  beginEpoch();
}

ScopeLink* Scope::farParent() const {
  return isOfGroup_ ? static_cast<const GroupScope*>(this)->farParent_.get() : nullptr;
}

void Scope::beginEpoch() const noexcept {
  epochAt(place()).fetch_add(2 * kCancelled, std::memory_order_release);
}

// Other bodies may start between a throw and this, so a simulation must be able to switch here.
void Scope::fail(Ref<Failure> failure) noexcept {
  if (kMakesSteps && isOn(Switch::failureIsAStep)) {
    Field<bool>(Object(Kind::other), "failed").setVolatile(true);
  }
  failWithoutStep(std::move(failure));
}

void Scope::failWithoutStep(Ref<Failure> failure) noexcept {
  if (failure) failure_.record(std::move(failure));
  Alarm::raise();
  if (hasFailed_.exchange(true, std::memory_order_acq_rel)) Alarm::lower();
  skip();
  beginEpoch();
}

// The usual answer, which needs no walk: this scope, or the parent of a new one, has been cleared
// in this epoch.
FORKJOIN_INLINE bool Scope::isKnownToBeClear() const noexcept {
  const std::uint64_t own = place_.load(std::memory_order_relaxed);
  if (own != 0) return verdict_.load(std::memory_order_relaxed) == readEpoch(own);
  if (home_.outer == nullptr) return false;

  const Scope& outer = home_.outer->scope;
  const std::uint64_t outerPlace = outer.place_.load(std::memory_order_relaxed);
  const std::size_t epoch = readEpoch(outerPlace);
  if (outerPlace == 0 || outer.verdict_.load(std::memory_order_relaxed) != epoch || hasFailed()) {
    return false;
  }
  place_.store(outerPlace + kLevel, std::memory_order_relaxed);
  verdict_.store(epoch, std::memory_order_relaxed);
  return true;
}

// A failure further out is not copied into this scope, since a group may outlive it.
bool Scope::look() noexcept {
  if (!isKnownToBeClear() && isCancelled()) {
    isOn(Switch::skipIsNoFailure) ? skip() : fail(nullptr);
    return false;
  }
  if (!isOwnPoolStopped() || isCleanUp()) return true;
  fail(nullptr);
  return false;
}

// From this scope, for as long as `visit` returns true. A scope that is alive keeps its parent
// alive, as far out as the next link.
template <class Visit>
void Scope::walkOutwards(Visit visit) const {
  Ref<ScopeLink> link;
  do {
    const Ref<ScopeLink> held = std::exchange(link, nullptr);
    const auto lock = held ? std::unique_lock(held->mutex) : std::unique_lock<InternalMutex>();
    for (const Scope* scope = held ? held->scope : this; scope != nullptr;
         scope = scope->parent()) {
      if (!visit(*scope)) return;
      link = Ref<ScopeLink>(scope->farParent());
    }
  } while (link);
}

// Every scope on the way gets the verdict, so each is passed only once in an epoch.
bool Scope::isCancelled() const noexcept {
  const std::size_t epoch = readEpoch(place());
  bool cancelled = false;
  const Scope* outermost = this;
  walkOutwards([&](const Scope& scope) {
    outermost = &scope;
    const std::size_t verdict = scope.verdict_.load(std::memory_order_relaxed);
    const bool isCurrent = (verdict & ~kCancelled) == epoch;
    cancelled = isCurrent ? verdict != epoch : scope.hasFailed();
    return !isCurrent && !cancelled && !scope.isRootOfCleanUp_.load(std::memory_order_relaxed);
  });
  walkOutwards([&](const Scope& scope) {
    scope.verdict_.store(cancelled ? epoch + kCancelled : epoch, std::memory_order_relaxed);
    return &scope != outermost;
  });
  return cancelled;
}

bool Scope::enclosesCaller() const {
  const RunningBody* const caller = locals().body;
  if (caller == nullptr) return false;
  bool found = false;
  bool passedGroup = false;
  caller->scope.walkOutwards([&](const Scope& scope) {
    found = &scope == this;
    passedGroup |= !found && scope.farParent() != nullptr;
    return scope.depth() > depth();
  });
  if (found && passedGroup) noteCorrected(Switch::joinerTookFailure);
  return found;
}

Scope::Outcome Scope::outcome() const {
  if (!isIncomplete_.load(std::memory_order_acquire)) return {};
  return {.isIncomplete = true, .hasFailed = hasFailed(), .failure = failure_.get()};
}

void Scope::forgetOutcome() noexcept {
  failure_.clear();
  if (hasFailed_.exchange(false, std::memory_order_acq_rel)) Alarm::lower();
  isIncomplete_.store(false, std::memory_order_release);
  beginEpoch();
}

void Scope::throwOutcome() const { outcome().rethrow(); }

void Scope::Outcome::rethrow() const {
  if (failure) failure->rethrow();
  if (hasFailed) throw CancellationException("the work was cancelled, or its pool was stopped");
  throw BodySkipped("a body was skipped, since the work that it is part of has failed");
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
