// Where the Java makes a step, according to the catalogue's map of lines.
#pragma once

#include "run.hpp"

#include <string>

namespace forkjoin::tracing {

// Such as "ForkJoinPool.java:1739", in the release that the step's design ports. Where one line of
// the port stands for several, it gives them all: "ForkJoinPool.java:1062,1075". Empty for a step
// that Java lacks, such as a repair's or the program's, and for the steps of a copy of a design.
std::string javaPlaceOf(const Run& run, int step);

}  // namespace forkjoin::tracing
