#include <forkjoin/condition_variable.hpp>

#include <forkjoin/port/jvm/waiting.hpp>

#include <forkjoin/port/jvm/monitor.hpp>

#include <cstddef>
#include <iterator>
#include <stdexcept>

namespace forkjoin::inline FORKJOIN_BACKEND {

ConditionVariable::~ConditionVariable() {
  forgetEarlierRun();
  if (!waiters_.empty()) plate_.reportMisuse("destroys", " while a thread waits on it");
}

void ConditionVariable::forgetEarlierRun() {
  if (plate_.outlivedRun()) waiters_.clear();
}

void ConditionVariable::notify_one(port::Site site) {
  const port::Visit visit(plate_, *this, "notify_one", site);
  forgetEarlierRun();
  port::Synchronized monitor(*this, site);
  if (waiters_.empty()) return;
  const auto place = static_cast<std::ptrdiff_t>(port::Visit::chooseWaiter(waiters_.size()));
  const auto chosen = std::next(waiters_.begin(), place);
  **chosen = true;
  waiters_.erase(chosen);
  monitor.notifyAll(site);
}

void ConditionVariable::notify_all(port::Site site) {
  const port::Visit visit(plate_, *this, "notify_all", site);
  forgetEarlierRun();
  port::Synchronized monitor(*this, site);
  if (waiters_.empty()) return;
  for (bool* const notified : waiters_) *notified = true;
  waiters_.clear();
  monitor.notifyAll(site);
}

// The thread queues before it unlocks, so no notification can fall between the two. Once notified,
// it uses only the monitor, which outlives the object.
bool ConditionVariable::await(std::unique_lock<Mutex>& lock, std::optional<port::Timeout> timeout,
                              port::Site site) {
  if (!lock.owns_lock()) throw std::logic_error("a wait on a condition variable needs its lock");
  port::Visit visit(plate_, *this, "wait", site);
  forgetEarlierRun();
  const Object twin(identity());
  const Object& self = port::kMakesSteps ? twin : *this;
  bool notified = false;
  {
    const port::Synchronized monitor(self, site);
    waiters_.push_back(&notified);
    visit.letGo();
  }
  lock.mutex()->unlock(site);

  const auto isNotified = [&] { return notified; };
  const bool isSpurious = port::Visit::endsSpuriously();
  if (!isSpurious && !timeout) {
    port::awaitUninterruptibly(self, site, isNotified);
  } else if (isSpurious || !port::awaitUninterruptibly(self, *timeout, site, isNotified)) {
    const port::Synchronized monitor(self, site);
    if (!notified) waiters_.remove(&notified);
  }
  lock.mutex()->lock(site);
  return notified || isSpurious;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
