#include <forkjoin/latch.hpp>

#include <forkjoin/port/jvm/waiting.hpp>

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/jvm/runtime.hpp>

#include <stdexcept>
#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND {

Latch::Latch(int count, std::string_view name, port::Site site)
    : Object(port::Kind::other), count_(count), plate_("latch", name, site) {
  if (count < 0) {
    throw std::invalid_argument("a latch's count cannot be negative: " + std::to_string(count));
  }
}

void Latch::countDown(port::Site site) {
  const port::Visit visit(plate_, *this, "countDown", site);
  port::Synchronized monitor(*this, site);
  if (count_ == 0) return;
  --count_;
  if (count_ == 0) monitor.notifyAll(site);
}

int Latch::getCount(port::Site site) const {
  const port::Visit visit(plate_, *this, "getCount", site);
  const port::Synchronized monitor(*this, site);
  return count_;
}

void Latch::await(port::Site site) const {
  const port::Visit visit(plate_, *this, "await", site);
  if (port::clearInterrupt(site)) throw InterruptedException();
  port::Synchronized monitor(*this, site);
  while (count_ > 0) monitor.wait(port::kForever, site);
}

bool Latch::await(port::Timeout timeout, port::Site site) const {
  const port::Visit visit(plate_, *this, "await", site);
  if (port::clearInterrupt(site)) throw InterruptedException();
  port::Synchronized monitor(*this, site);
  // The only notification is the one for zero, so one wait is enough.
  if (count_ > 0 && timeout.nanos() > 0) monitor.wait(timeout.nanos(), site);
  return count_ == 0;
}

void Latch::awaitUninterruptibly(port::Site site) const {
  const port::Visit visit(plate_, *this, "awaitUninterruptibly", site);
  port::awaitUninterruptibly(*this, site, [this] { return count_ == 0; });
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
