// How many indices a piece of a loop visits between two looks at whether to go on.
//
// A look at each index would keep a loop of cheap bodies from being vectorised, and rare looks
// would let slow bodies run on after a failure. So a piece starts by looking at each, and times
// itself.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <cstdint>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class Pace {
 public:
  // Bodies may turn slow at any index, and this many may then start before the next look.
  static constexpr unsigned kLongestStride = 256;

  explicit Pace(std::uint64_t indices) {
    if (!isOn(Switch::loopsPaceTheirLooks)) stride_ = fixedStrideFor(indices);
  }

  unsigned nextStride() {
    // A simulation's clock says nothing about a body's cost.
    if (!kMakesSteps && --looksLeft_ == 0) [[unlikely]] {
      endLap();
    }
    return stride_;
  }

 private:
  // The clock is read once a lap, so a piece that ends within its first never reads it.
  static constexpr unsigned kLooksPerLap = 32;

  static unsigned fixedStrideFor(std::uint64_t indices);
  void endLap();

  unsigned stride_ = 1;
  unsigned looksLeft_ = kLooksPerLap;
  Long lapStart_ = 0;  // the first lap is not timed
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
