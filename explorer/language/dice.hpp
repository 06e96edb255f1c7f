// Random choices that, unlike the standard distributions, are the same in every library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace forkjoin::scenario {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }

  bool percent(int chance) { return between(1, 100) <= chance; }

  template <class T>
  T among(const std::vector<T>& choices) {
    return choices[static_cast<std::size_t>(engine_() % choices.size())];
  }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return among(std::vector<T>(choices));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace forkjoin::scenario
