// Who is still to hear that a group's bodies did not all run.
//
// A round of a group lasts from a fork to the join that finds no body left. Whoever made its first
// fork is its owner. A join clears the scope for the next round, so this keeps the outcome: for the
// owner until it has heard, and for everybody else until the next round begins. The owner and the
// group's maker hear of it only once.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/lambdas/scope.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The group's lock guards what changes.
class GroupOutcome {
 public:
  void beginRound() {
    owner_ = Caller::current();
    isOfLastRound_ = false;
    hasMakerHeard_ = false;
  }

  // Gives what the calling joiner reports, where `present` is what the scope says.
  Scope::Outcome forJoiner(Scope::Outcome present) {
    const Caller joiner = Caller::current();
    const bool hasHeard = joiner == owner_ || (joiner == maker_ && hasMakerHeard_);
    if (present.isIncomplete) {
      if (!std::exchange(isOfLastRound_, true)) creditor_ = owner_;
      kept_ = present;
    } else if (joiner == creditor_ || (isOfLastRound_ && !hasHeard)) {
      noteCorrected(Switch::joinerTookFailure);
      present = kept_;
    }
    if (joiner == creditor_) creditor_ = {};
    hasMakerHeard_ |= joiner == maker_;
    return present;
  }

  [[nodiscard]] bool isOwedToCaller() const { return creditor_ == Caller::current(); }
  [[nodiscard]] bool isCallerTheMaker() const { return maker_ == Caller::current(); }

 private:
  const Caller maker_ = Caller::current();
  Caller owner_;
  Caller creditor_;  // the owner of the round that failed, until it has heard
  Scope::Outcome kept_;
  bool isOfLastRound_ = false;
  bool hasMakerHeard_ = false;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
