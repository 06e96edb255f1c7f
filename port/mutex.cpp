#include <forkjoin/mutex.hpp>

#include <forkjoin/port/monitor.hpp>
#include <forkjoin/port/runtime.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND {

void Mutex::lock(port::Site site) {
  bool interrupted = false;
  {
    port::Synchronized monitor(*this, site);
    while (held_) interrupted |= !monitor.waitQuietly(port::kForever, site);
    held_ = true;
  }
  if (interrupted) port::interrupt(port::currentThread(), site);
}

bool Mutex::try_lock(port::Site site) {
  const port::Synchronized monitor(*this, site);
  return !std::exchange(held_, true);
}

void Mutex::unlock(port::Site site) {
  port::Synchronized monitor(*this, site);
  held_ = false;
  monitor.notifyAll(site);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
