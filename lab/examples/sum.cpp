// Adds up 1..100 by divide and conquer, then submits a plain function.

#include <forkjoin/jdk8.hpp>

#include <chrono>
#include <iostream>

namespace fj = forkjoin::jdk8;

class Sum final : public fj::RecursiveTask<long> {
 public:
  Sum(long first, long last) : first_(first), last_(last) {}

  long compute() override {
    if (first_ == last_) return first_;
    const long middle = first_ + (last_ - first_) / 2;
    auto left = fj::make<Sum>(first_, middle);  // fj::Ref<Sum>
    left->fork();
    const long right = fj::make<Sum>(middle + 1, last_)->compute();
    return left->join() + right;
  }

 private:
  long first_, last_;
};

int main() {
  fj::ForkJoinPool pool(4);
  const long total = pool.invoke(fj::make<Sum>(1, 100));
  const int answer = pool.submit([] { return 42; })->get(std::chrono::seconds(1));

  std::cout << total << ' ' << answer << '\n';
  return total == 5050 && answer == 42 ? 0 : 1;
}
