#include <forkjoin/mutex.hpp>

#include <forkjoin/port/jvm/waiting.hpp>

#include <forkjoin/port/jvm/monitor.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND {

bool Mutex::take(port::Site site) {
  if (plate_.outlivedRun()) held_ = false;
  if (std::exchange(held_, true)) return false;
  plate_.setHeld(site);
  return true;
}

void Mutex::lock(port::Site site) {
  const port::Visit visit(plate_, *this, "lock", site);
  port::awaitUninterruptibly(*this, site, [&] { return take(site); });
}

bool Mutex::try_lock(port::Site site) {
  const port::Visit visit(plate_, *this, "try_lock", site);
  const port::Synchronized monitor(*this, site);
  return take(site);
}

void Mutex::unlock(port::Site site) {
  const port::Visit visit(plate_, *this, "unlock", site);
  port::Synchronized monitor(*this, site);
  plate_.setFree(std::exchange(held_, false), site);
  monitor.notifyAll(site);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
