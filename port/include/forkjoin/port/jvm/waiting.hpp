// A wait on an object's monitor that an interrupt does not end. The interrupt is kept for later.
#pragma once

#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/jvm/runtime.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// `succeeds` is called with the monitor held, and never again once it is true.
template <class Attempt>
void awaitUninterruptibly(const Object& object, Site site, Attempt succeeds) {
  bool interrupted = false;
  {
    Synchronized monitor(object, site);
    while (!succeeds()) interrupted |= !monitor.waitQuietly(kForever, site);
  }
  if (interrupted) interrupt(currentThread(), site);
}

// False if the time ran out first.
template <class Attempt>
bool awaitUninterruptibly(const Object& object, Timeout timeout, Site site, Attempt succeeds) {
  bool interrupted = false;
  bool succeeded = false;
  Long left = timeout.nanosToDeadline();
  const Long deadline = nanoTime(site) + left;
  {
    Synchronized monitor(object, site);
    succeeded = succeeds();
    while (!succeeded && left > 0) {
      interrupted |= !monitor.waitQuietly(left, site);
      succeeded = succeeds();
      left = deadline - nanoTime(site);
    }
  }
  if (interrupted) interrupt(currentThread(), site);
  return succeeded;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
