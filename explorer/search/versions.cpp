#include "versions.hpp"

namespace forkjoin::sim {
namespace {

using vocabulary::Switch;

struct Addition {
  int version;
  Switch name;
  // For one that cannot be turned off: what went wrong before.
  const char* fault = nullptr;
};

// The first version had every switch that is not listed, and each later one has added its own.
constexpr Addition kAdditions[] = {
    {2, Switch::restingIsNotBlocked},
    {2, Switch::foreignTaskIsLeftAlone},
    {2, Switch::deathInOnStart},
    {2, Switch::noMemoryForWorker},
    {2, Switch::tasksLeftByHook},
    {2, Switch::invokeAnyInLockstep},
    {3, Switch::hopelessOnStart},
    {3, Switch::refusedThread},
    {3, Switch::forkWithoutDeque},
    {3, Switch::spinningInOnStart},
    {3, Switch::untidyDeparture},
    {3, Switch::unmanagedInvokeAny},
    {3, Switch::joinerClaimsBodies},
    {3, Switch::groupListsOnlyLiveBodies},
    {3, Switch::invokeRunsInPlace},
    {3, Switch::formsHeedStop},
    {3, Switch::loopsPaceTheirLooks},
    {3, Switch::startValueCountsOnce},
    {3, Switch::cleanUpRunsWhole},
    {3, Switch::skipIsNoFailure},
    {3, Switch::quiesceOverlooksHiddenWaits},
    {3, Switch::hookBlocksWithoutSpare},
    {3, Switch::failureIsAStep},
    {3, Switch::misuseIsFound},
    {3, Switch::notifyOneWakesOne},
    {3, Switch::additionIsNoExchange},
    {3, Switch::clockWaitsForLongLoops},
    {3, Switch::wideShutdownTakesLong},
    {3, Switch::destructorHidFailure, "a group's destructor hid a failure"},
    {3, Switch::joinerTookFailure, "one of a group's joiners could take another's failure"},
    {3, Switch::groupClungToItsMaker, "a group could be cancelled by a body that it had outlived"},
    {3, Switch::sumWasNarrowed, "parallelReduce cut a sum down to its start value's type"},
};

}  // namespace

vocabulary::Switches switchesOffIn(int version) {
  vocabulary::Switches off;
  for (const Addition& addition : kAdditions) {
    if (addition.version > version) off.add(addition.name);
  }
  return off;
}

std::vector<std::string> describeCorrected(vocabulary::Switches faults) {
  std::vector<std::string> words;
  for (const Addition& addition : kAdditions) {
    if (faults.has(addition.name)) words.emplace_back(addition.fault);
  }
  return words;
}

}  // namespace forkjoin::sim
