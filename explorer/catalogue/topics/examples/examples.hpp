// The wrong and the right side of each review topic, compiled once for each design.
//
// `fjlab cite --for cpp` quotes the two branches of the `if` that names a topic. The code around
// them only forces the schedule in which the mistake shows. A process runs one side of each example
// and then ends without destroying anything, so what a hung task refers to is static.
#pragma once

#include FORKJOIN_VARIANT_HEADER

#include <forkjoin/latch.hpp>
#include <forkjoin/thread.hpp>

#include <functional>
#include <map>
#include <string>

namespace fj = forkjoin::FORKJOIN_VARIANT;

// Each says what it has seen.
using Examples = std::map<std::string, std::string (*)(bool isWrong)>;
Examples waitingExamples();
Examples taskExamples();
Examples poolExamples();

// It is patient with what should happen, so that a busy machine fails no example.
bool happens(forkjoin::Latch& event, bool isExpected);
void await(forkjoin::Latch& event);

std::string runsNewTask(fj::ForkJoinPool& pool, bool isExpected);
// Runs it in a new pool of two.
std::string ends(std::function<void()> body, bool isExpected);
