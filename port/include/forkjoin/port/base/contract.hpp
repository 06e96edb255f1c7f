// What the header of a back end must supply. backend.hpp includes this right after that header.
//
// The back end's sources also define what is declared in base/observer.hpp, jvm/monitor.hpp and
// jvm/runtime.hpp, and `askWorkerToTidy`.
#pragma once

#ifndef FORKJOIN_BACKEND
#error "a back end defines FORKJOIN_BACKEND as the name of its inline namespace"
#endif

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// A word of shared memory, and a lock for the port's own bookkeeping. Neither makes a step.
static_assert(requires(Atomic<int> & word, int value, InternalMutex& mutex) {
  word.store(word.load());
  word.exchange(value);
  word.fetch_add(value);
  word.fetch_sub(value);
  word.compare_exchange_strong(value, value);
  loadUnshared(word);
  mutex.lock();
  mutex.unlock();
});

// A step: the line that makes it, and the field or element of the object that it touches.
static_assert(requires(Identity object, std::int32_t index, std::int64_t value) {
  beginStep(Op::ld, Location(object, "field"), Site::here());
  endStep(Op::ld, Location(object, "field"), value);
  endStep(Op::cas, Location(object, index), object, object, true);
});
static_assert(std::regular<Identity> && std::constructible_from<Identity, Kind>);

// State: of a monitor, of the calling thread, and of the process or the simulation.
static_assert(std::default_initializable<MonitorState>);
static_assert(std::same_as<decltype(locals()), Locals&>);
static_assert(std::same_as<decltype(singleton<int>()), int&>);

// What a back end may vary: the sizes of queues, the reuse of memory, and the switches.
static_assert(requires(std::int32_t javaValue, Switch name) {
  javaValue = initialCapacity(javaValue);
  javaValue = maximumCapacity(javaValue);
  std::bool_constant<kReusesBlocks>();
  static_cast<bool>(isOn(name));
  noteCorrected(name);
});

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
