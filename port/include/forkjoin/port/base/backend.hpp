// Chooses the back end: what a step is, and what threads, monitors and the clock are made of.
//
// contract.hpp says what a back end must supply. Each has an inline namespace of its own, so the
// same source gives different symbols on each, and one program can link several.
#pragma once

#if defined(FORKJOIN_BACKEND_HEADER)
#include FORKJOIN_BACKEND_HEADER
#elif defined(FORKJOIN_SIM)
#include <forkjoin/sim/backend.hpp>  // explorer/ supplies it
#else
#include <forkjoin/port/native/backend.hpp>
#endif

#include <forkjoin/port/base/contract.hpp>
#include <forkjoin/port/base/hints.hpp>

#include <type_traits>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Only real threads can show ThreadSanitizer a race.
#ifndef FORKJOIN_BUILD_MARK
template <class User>
void requireMatchingBuild() {}
#endif

// False where an access is only an access, and no thread is stopped before it.
inline constexpr bool kMakesSteps = !std::is_empty_v<Identity>;

// The calling thread's queue, if it is a worker of that design.
template <class State>
State* currentWorkerState(const about::Description& design) {
  const Locals& own = locals();
  if (own.workerDesign != &design) return nullptr;
  hints::assume(own.workerState != nullptr);
  return static_cast<State*>(own.workerState);
}

// The base of everything that has a name in a trace. Empty on the native back end.
class Object {
 public:
  explicit Object(Kind kind) : identity_(kind) {}
  // A second object that traces treat as the same one.
  explicit Object(Identity sameAs) : identity_(sameAs) {}

  [[nodiscard]] Identity identity() const { return identity_; }

 private:
  [[no_unique_address]] Identity identity_;
};

inline Identity identityOf(const Object* object) {
  return object == nullptr ? Identity() : object->identity();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
