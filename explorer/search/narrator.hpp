// Puts a failing run into words.
#pragma once

#include "schedule.hpp"

#include <forkjoin/sim/simulation.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace forkjoin::sim {

class Narrator {
 public:
  // Before each step, and after it.
  void switching(const Choice& choice, int chosen);
  void stepped(const Step& step, bool spinning);
  void took(const TakenLiberty& liberty);

  [[nodiscard]] std::string explain(const Simulation& simulation,
                                    const std::vector<std::string>& context) const;

 private:
  struct Turn {
    int thread = 0;
    const char* opening = "runs";
    std::uint64_t steps = 0;
    Name lastObject{};
    Op lastOp = Op::begin;
    std::string lastStep{};
    SourceLine lastSource{};
    bool preempted = false;
    std::string liberties{};  // a line for each
  };

  [[nodiscard]] std::string describeSchedule(const Simulation& simulation) const;

  std::vector<Turn> turns_;
  bool spinning_ = false;
  const char* libertyOfNextStep_ = nullptr;
};

}  // namespace forkjoin::sim
