// Usage: PROGRAM wrong|right
#include "examples.hpp"

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <list>
#include <memory>
#include <stdexcept>
#include <utility>

bool happens(forkjoin::Latch& event, bool isExpected) {
  return event.await(std::chrono::milliseconds(isExpected ? 60'000 : 500));
}

void await(forkjoin::Latch& event) {
  if (!happens(event, true)) throw std::logic_error("the example's schedule did not come about");
}

std::string runsNewTask(fj::ForkJoinPool& pool, bool isExpected) {
  const auto ran = std::make_shared<forkjoin::Latch>(1);
  pool.execute([ran] { ran->countDown(); });
  return happens(*ran, isExpected) ? "a new task runs" : "a new task waits";
}

std::string ends(std::function<void()> body, bool isExpected) {
  static std::list<fj::ForkJoinPool> pools;
  const auto ended = std::make_shared<forkjoin::Latch>(1);
  pools.emplace_back(2).execute([run = std::move(body), ended] {
    run();
    ended->countDown();
  });
  return happens(*ended, isExpected) ? "ends" : "hangs";
}

int main(int argc, char** argv) {
  const std::string side = argc == 2 ? argv[1] : "";
  if (side != "wrong" && side != "right") {
    std::cerr << "name a side: wrong or right\n";
    return 2;
  }
  for (const Examples& group : {waitingExamples(), taskExamples(), poolExamples()}) {
    for (const auto& [name, example] : group) {
      std::cout << name << ' ' << side << ' ' << example(side == "wrong") << std::endl;
    }
  }
  std::_Exit(0);
}
