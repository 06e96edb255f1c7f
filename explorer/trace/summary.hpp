// The figures of a run, and what they mean.
#pragma once

#include "run.hpp"

#include <string>
#include <vector>

namespace forkjoin::tracing {

// The first event of a kind that is worth a look.
struct Landmark {
  const char* title = "";
  int step = 0;
};

// Why there are spares, or why there are none.
struct Reason {
  const char* kind = "";
  std::string text;
};

struct Summary {
  int peakThreads = 0;
  int createdThreads = 0;
  int spares = 0;
  int steals = 0;
  std::string headline;
  std::vector<Reason> reasons;
  std::vector<Landmark> landmarks;
};

Summary summarize(const Run& run);
// Whether it reads events of that kind.
bool isSummarised(EventKind kind);

// Why the thread exists, in a few words.
const char* originOf(const Run& run, const Lane& lane);

}  // namespace forkjoin::tracing
