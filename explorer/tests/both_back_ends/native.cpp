#include "shared.hpp"

#include <forkjoin/atomic.hpp>

int useNatively() {
  lockSomething();
  makeSomething();
  return ++forkjoin::Atomic<int>(0);
}
