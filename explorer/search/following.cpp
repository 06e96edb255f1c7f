#include "following.hpp"

namespace forkjoin::sim {

FollowLiberties::FollowLiberties(std::span<const TakenLiberty> liberties) {
  for (const TakenLiberty& liberty : liberties) {
    extents_[{liberty.thread, liberty.kind, liberty.steps}] = liberty.extent;
    hasStaleLoad_ |= liberty.kind == Liberty::staleLoad;
  }
}

int FollowLiberties::takes(const Offer& offer) {
  const auto wanted = extents_.find({offer.utmost.thread, offer.utmost.kind, offer.utmost.steps});
  if (wanted == extents_.end() || wanted->second > offer.utmost.extent) return 0;
  return extents_.extract(wanted).mapped();
}

int FollowDeviations::choose(const Choice& choice) {
  if (left_.empty() || gap_++ < left_.front().gap) return choice.byDefault;
  const int thread = left_.front().thread;
  left_ = left_.subspan(1);
  gap_ = 0;
  if (choice.readinessOf(thread) != Readiness::blocked) return thread;
  misfit_ = true;
  return choice.byDefault;
}

int FollowSlices::choose(const Choice& choice) {
  for (; !left_.empty(); left_ = left_.subspan(1), taken_ = 0) {
    const Slice& slice = left_.front();
    const Readiness readiness = choice.readinessOf(slice.thread);
    const bool mayWake = taken_ == 0 && slice.wakesEarly && readiness != Readiness::blocked &&
                         (eagerClock_ || slice.thread == choice.byDefault);
    if (taken_ < slice.steps && (readiness == Readiness::ready || mayWake)) {
      ++taken_;
      return slice.thread;
    }
    // A timeout that was due anyway is no deviation, and belongs to no slice.
    if (taken_ == 0 && choice.readinessOf(choice.byDefault) != Readiness::ready) break;
  }
  return choice.byDefault;
}

}  // namespace forkjoin::sim
