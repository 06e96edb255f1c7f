#include <forkjoin/semaphore.hpp>

#include <forkjoin/port/jvm/waiting.hpp>

#include <forkjoin/port/jvm/monitor.hpp>

#include <limits>
#include <stdexcept>
#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND {
namespace {

std::ptrdiff_t requirePermits(std::ptrdiff_t permits) {
  if (permits >= 0) return permits;
  throw std::invalid_argument("a number of permits cannot be negative: " + std::to_string(permits));
}

}  // namespace

Semaphore::Semaphore(std::ptrdiff_t permits, std::string_view name, port::Site site)
    : Object(port::Kind::other),
      permits_(requirePermits(permits)),
      plate_("semaphore", name, site) {}

bool Semaphore::take() {
  if (permits_ == 0) return false;
  --permits_;
  return true;
}

void Semaphore::acquire(port::Site site) {
  const port::Visit visit(plate_, *this, "acquire", site);
  port::awaitUninterruptibly(*this, site, [this] { return take(); });
}

bool Semaphore::try_acquire(port::Site site) {
  const port::Visit visit(plate_, *this, "try_acquire", site);
  const port::Synchronized monitor(*this, site);
  return take();
}

bool Semaphore::try_acquire_for(port::Timeout timeout, port::Site site) {
  const port::Visit visit(plate_, *this, "try_acquire_for", site);
  return port::awaitUninterruptibly(*this, timeout, site, [this] { return take(); });
}

void Semaphore::release(std::ptrdiff_t permits, port::Site site) {
  requirePermits(permits);
  const port::Visit visit(plate_, *this, "release", site);
  port::Synchronized monitor(*this, site);
  if (permits > std::numeric_limits<std::ptrdiff_t>::max() - permits_) {
    throw std::overflow_error("a semaphore cannot count so many permits");
  }
  permits_ += permits;
  monitor.notifyAll(site);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
