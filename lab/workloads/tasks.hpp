// The tasks of `fjlab compare` and of the benchmarks, written once for both variants.
//
// Each task T is made as an `As<T>`, and makes its children so too. The benchmarks' `Bare` adds
// nothing. `Counting`, from instruments.hpp, counts each fork, run, join and managed block.
#pragma once

#include FORKJOIN_VARIANT_HEADER

#include <forkjoin/thread.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

#include "workloads/problems.hpp"

#ifdef FORKJOIN_SIM
#include "workloads/model_run.hpp"
#endif

namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab {

using fjlab::Number;
using Count = RecursiveTask<Number>;

// Stands for so many units of computing, which a modelled machine cannot time for itself.
inline void spend([[maybe_unused]] Number units) {
#ifdef FORKJOIN_SIM
  fjlab::ModelRun::current().spend(units);
#endif
}

template <class T, class... Arguments>
Ref<T> forked(Arguments... arguments) {
  Ref<T> task = make<T>(arguments...);
  task->fork();
  return task;
}

template <template <class> class As>
class Sum : public Count {
 public:
  Sum(Number first, Number last) : first_(first), last_(last) {}

  Number compute() override {
    const Number count = last_ - first_ + 1;
    if (count <= 3) return (first_ + last_) * count / 2;
    const Number middle = (first_ + last_) / 2;
    const auto left = forked<As<Sum>>(first_, middle);
    const auto right = forked<As<Sum>>(middle + 1, last_);
    const Number leftSum = left->join();
    return leftSum + right->join();
  }

 private:
  Number first_, last_;
};

template <template <class> class As>
class Fib : public Count {
 public:
  explicit Fib(int index) : index_(index) {}

  Number compute() override {
    if (index_ < 2) return index_;
    const auto larger = make<As<Fib>>(index_ - 1);
    larger->fork();
    const Number smaller = make<As<Fib>>(index_ - 2)->compute();
    return larger->join() + smaller;
  }

 private:
  int index_;
};

template <template <class> class As, std::size_t kLargestBoard = fjlab::Board::kMaximumSize>
class Queens : public Count {
 public:
  explicit Queens(fjlab::Board board) : board_(board) {}

  Number compute() override {
    if (board_.isFull()) return 1;
    std::array<Ref<As<Queens>>, kLargestBoard> children;
    std::size_t count = 0;
    for (unsigned free = board_.freeSquares(); free != 0; free &= free - 1) {
      children[count] = make<As<Queens>>(board_.with(free & -free));
      children[count++]->fork();
    }
    Number solutions = 0;
    while (count > 0) solutions += children[--count]->join();
    return solutions;
  }

 private:
  fjlab::Board board_;
};

// Sorts `numbers` in place, with `scratch` of the same length to merge in.
template <template <class> class As>
class Sort : public Count {
 public:
  Sort(std::span<int> numbers, std::span<int> scratch) : numbers_(numbers), scratch_(scratch) {}

  Number compute() override {
    if (numbers_.size() <= kLeafSize) {
      std::sort(numbers_.begin(), numbers_.end());
      spend(kLeafPasses * std::ssize(numbers_));
      return 0;
    }
    const std::size_t half = numbers_.size() / 2;
    const std::span low = numbers_.first(half);
    const std::span high = numbers_.subspan(half);
    const auto sortLow = forked<As<Sort>>(low, scratch_.first(half));
    make<As<Sort>>(high, scratch_.subspan(half))->compute();
    sortLow->join();
    std::merge(low.begin(), low.end(), high.begin(), high.end(), scratch_.begin());
    std::copy(scratch_.begin(), scratch_.end(), numbers_.begin());
    spend(std::ssize(numbers_));
    return 0;
  }

 private:
  static constexpr std::size_t kLeafSize = 1024;
  static constexpr Number kLeafPasses = 10;

  std::span<int> numbers_, scratch_;
};

template <template <class> class As>
class Unbalanced : public Count {
 public:
  Unbalanced(Number first, Number last) : first_(first), last_(last) {}

  Number compute() override {
    if (first_ == last_) return fjlab::scramble(first_);
    const Number split = first_ + (last_ - first_) / 10;
    const auto most = forked<As<Unbalanced>>(split + 1, last_);
    const Number rest = make<As<Unbalanced>>(first_, split)->compute();
    return most->join() + rest;
  }

 private:
  Number first_, last_;
};

class Constant : public Count {
 public:
  explicit Constant(Number value) : value_(value) {}

  Number compute() override { return value_; }

 private:
  Number value_;
};

template <template <class> class As>
class Sleeper : public Count {
 public:
  explicit Sleeper(Number value) : value_(value) {}

  Number compute() override {
    Nap nap;
    As<Sleeper>::managedBlock(nap);
    return value_;
  }

 private:
  struct Nap final : ForkJoinPool::ManagedBlocker {
    bool block() override {
      Thread::sleep(std::chrono::milliseconds(10));
      return true;
    }
    bool isReleasable() override { return false; }
  };

  Number value_;
};

template <class T>
Number joinNewestFirst(const std::vector<Ref<T>>& tasks) {
  Number total = 0;
  for (auto task = tasks.rbegin(); task != tasks.rend(); ++task) total += (*task)->join();
  return total;
}

template <template <class> class As>
class Sleepers : public Count {
 public:
  explicit Sleepers(Number count) : count_(count) {}

  Number compute() override {
    std::vector<Ref<As<Sleeper<As>>>> sleepers;
    for (Number value = 1; value <= count_; ++value)
      sleepers.push_back(forked<As<Sleeper<As>>>(value));
    return joinNewestFirst(sleepers);
  }

 private:
  Number count_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab
