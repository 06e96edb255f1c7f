#include <forkjoin/port/lambdas/scope.hpp>

#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <array>
#include <cstdint>
#include <mutex>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

struct alignas(kContended) PaddedEpoch {
  Epoch number{0};
};

// A group may outlive the root of its tree, so the epochs are kept here. Trees that share one only
// walk more often. In a simulation all do, since nothing there may depend on an address.
constinit std::array<PaddedEpoch, kMakesSteps ? 1 : 256> epochs;

Epoch& epochFor(const Scope& root) {
  const std::uint64_t hash = splitMix(reinterpret_cast<std::uintptr_t>(&root));
  return epochs[static_cast<std::size_t>(hash % epochs.size())].number;
}

}  // namespace

Ref<ScopeLink> RunningBody::link() {
  if (link_ == nullptr) link_ = make<ScopeLink>(scope).detach();
  return Ref<ScopeLink>(link_);
}

void RunningBody::cutLink() noexcept {
  const auto link = Ref<ScopeLink>::adopt(std::exchange(link_, nullptr));
  if (link->hasOneOwner()) return;
  const std::lock_guard lock(link->mutex);
  link->scope = nullptr;
  noteCorrected(Switch::groupClungToItsMaker);
  scope.beginEpoch();
}

Scope::Scope(MayEscape /*tag*/) : Scope() {
  if (std::exchange(parent_, nullptr) != nullptr) farParent_ = locals().body->link();
}

// For a scope that no body made, or one that is made during unwinding.
void Scope::beginTree(const RunningBody* maker) noexcept {
  if (maker != nullptr) {
    nestIn(maker->scope);
  } else {
    epoch_ = &epochFor(*this);
  }
  const bool isCleanUp = uncaughtAtStart_ > 0 && isOn(Switch::cleanUpRunsWhole);
  isRootOfCleanUp_.store(isCleanUp, std::memory_order_relaxed);
  if (maker == nullptr || isCleanUp) {
    verdict_.store(epoch_->load(std::memory_order_relaxed), std::memory_order_relaxed);
  }
}

void Scope::beginCleanUp() noexcept {
  if (isOn(Switch::cleanUpRunsWhole) && !isRootOfCleanUp_.exchange(true)) beginEpoch();
}

void Scope::endCleanUp() noexcept {
  if (!isRootOfCleanUp_.load(std::memory_order_relaxed)) return;
  isRootOfCleanUp_.store(false, std::memory_order_relaxed);
  beginEpoch();
}

void Scope::beginEpoch() const noexcept {
  epoch_->fetch_add(2 * kCancelled, std::memory_order_release);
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
  hasFailed_.store(true, std::memory_order_release);
  skip();
  beginEpoch();
}

// A failure further out is not copied into this scope, since a group may outlive it.
bool Scope::lookAgain() noexcept {
  if (isCancelled()) {
    isOn(Switch::skipIsNoFailure) ? skip() : fail(nullptr);
    return false;
  }
  if (isCleanUp() || !isOwnPoolStopped()) return true;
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
    for (const Scope* scope = held ? held->scope : this; scope != nullptr; scope = scope->parent_) {
      if (!visit(*scope)) return;
      link = scope->farParent_;
    }
  } while (link);
}

// Every scope on the way gets the verdict, so each is passed only once in an epoch.
bool Scope::isCancelled() const noexcept {
  const std::size_t epoch = epoch_->load(std::memory_order_acquire);
  bool cancelled = false;
  int outermost = depth_;
  const int nearestCleanUp = cleanUpDepth();
  walkOutwards([&](const Scope& scope) {
    outermost = scope.depth_;
    const std::size_t verdict = scope.verdict_.load(std::memory_order_relaxed);
    const bool isCurrent = (verdict & ~kCancelled) == epoch;
    cancelled = isCurrent ? verdict != epoch : scope.hasFailed();
    return !isCurrent && !cancelled && scope.depth_ != nearestCleanUp;
  });
  walkOutwards([&](const Scope& scope) {
    scope.verdict_.store(cancelled ? epoch + kCancelled : epoch, std::memory_order_relaxed);
    return scope.depth_ > outermost;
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
    passedGroup |= !found && scope.farParent_;
    return scope.depth_ > depth_;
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
  hasFailed_.store(false, std::memory_order_release);
  isIncomplete_.store(false, std::memory_order_release);
  beginEpoch();
}

void Scope::throwOutcome() const { outcome().report(); }

void Scope::Outcome::report() const {
  if (!isIncomplete) return;
  if (failure) failure->rethrow();
  if (hasFailed) throw CancellationException("the work was cancelled, or its pool was stopped");
  throw BodySkipped("a body was skipped, since the work that it is part of has failed");
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
