// The design under test. Every test is compiled once for each, with FORKJOIN_VARIANT naming it.
#pragma once

#include FORKJOIN_VARIANT_HEADER
#include FORKJOIN_VARIANT_INTERNALS

#include <forkjoin/latch.hpp>
#include <forkjoin/mutex.hpp>
#include <forkjoin/port/base/description.hpp>
#include <forkjoin/thread.hpp>

#include <functional>
#include <string>
#include <vector>

namespace conformance {

namespace fj = forkjoin::FORKJOIN_VARIANT;
namespace port = forkjoin::port;

using fj::make;
using fj::Ref;
using forkjoin::Latch;
using forkjoin::Thread;

using Task = fj::ForkJoinTaskBase;
using Tasks = std::vector<Ref<Task>>;

// Each distinct callable type costs a task class, so tests pass these and not bare lambdas.
using Body = std::function<void()>;
using Call = std::function<std::string()>;
using Calls = std::vector<Call>;
using Futures = std::vector<Ref<fj::ForkJoinTask<std::string>>>;

// The two sides of a pinned difference. The shared contract may not use it.
template <class T>
T perVariant(T jdk7, T jdk8) {
  return fj::kDescription.java == 7 ? jdk7 : jdk8;
}
inline std::string perVariant(const char* jdk7, const char* jdk8) {
  return perVariant<std::string>(jdk7, jdk8);
}

}  // namespace conformance
