// Credits each step to the Java method that has it. Steps carry no stack, so this goes by the
// design's description and its sources.
#pragma once

#include "../designs.hpp"

#include <forkjoin/sim/step.hpp>

#include <map>
#include <tuple>
#include <vector>

namespace forkjoin::tracing {

struct Sharing;

struct Credit {
  // Of the function in which the step is written, or in which its lambda is.
  const sim::Author* author = nullptr;
  // Java's method, or the port's function if Java has none. Empty outside a design's code.
  const char* method = "";
  // Set in a helper that several methods share. `method` is then only the likeliest.
  const Sharing* sharing = nullptr;
  // Whether this step decides the methods of the thread's earlier steps in such helpers.
  bool decides = false;

  // The method of such a step, as `decider` shows it.
  [[nodiscard]] const char* methodInViewOf(const Credit& decider) const;
};

class MethodTracker {
 public:
  Credit follow(const sim::Step& step);

 private:
  struct Place {
    sim::Author author;
    const char* function;
    const Sharing* sharing;
  };

  const Place& placeOf(const sim::SourceLine& source);

  std::map<std::tuple<int, const char*, const char*>, Place> places_;
  std::vector<const char*> lastMethods_;  // by thread
};

}  // namespace forkjoin::tracing
