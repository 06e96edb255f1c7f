#include "note_wording.hpp"

#include <algorithm>
#include <array>

#include "operations.hpp"

namespace forkjoin::scenario {
namespace {

// Their notes say 0 whatever happened, or else repeat the argument.
constexpr std::array kSilent = {Op::callBase,
                                Op::fork,
                                Op::quietlyJoin,
                                Op::quietlyInvoke,
                                Op::invokeAll,
                                Op::complete,
                                Op::completeExceptionally,
                                Op::reinitialize,
                                Op::quietlyComplete,
                                Op::helpQuiesce,
                                Op::setPendingCount,
                                Op::addToPendingCount,
                                Op::tryComplete,
                                Op::propagateCompletion,
                                Op::quietlyCompleteRoot,
                                Op::helpComplete,
                                Op::poolExecute,
                                Op::poolSubmit,
                                Op::poolExecuteRunnable,
                                Op::poolSubmitCallable,
                                Op::poolShutdown,
                                Op::poolShutdownNow,
                                Op::start,
                                Op::joinThread,
                                Op::interrupt,
                                Op::interruptSelf,
                                Op::interruptRunner,
                                Op::sleep,
                                Op::countDown,
                                Op::await,
                                Op::awaitUninterruptibly,
                                Op::invokeAllAndWait,
                                Op::parallelFor,
                                Op::taskGroup,
                                Op::blocking};

bool hasResult(std::string call, std::string_view value) {
  if (call.starts_with("common.")) call.replace(0, call.find('.'), "pool");
  for (const auto& operation : operations()) {
    if (operation.name != call) continue;
    if (operation.op == Op::managedBlock) return value != "0";
    return std::find(kSilent.begin(), kSilent.end(), operation.op) == kSilent.end();
  }
  return false;
}

}  // namespace

bool isSurprise(std::string_view note) {
  return note.starts_with("unexpected ") || note.starts_with("uncaught ");
}

std::string wordingOfNote(std::string_view note) {
  const std::string key(note.substr(0, note.find(' ')));
  const std::string value(note.substr(key.size() + 1));
  if (key == "unexpected") return "has got " + value + ", which the scenario does not expect";
  if (key == "uncaught") return "does not catch " + value;
  if (key == "handler") return "passes " + value + " to the pool's exception handler";
  if (key == "onTermination" && value != "null") return "is dying of " + value;
  if (key == "factory" && value == "null") return "calls the factory, which gives null";
  if (key == "factory" && value == "throws") return "calls the factory, which throws";
  return hasResult(key, value) ? "gets " + value + " from " + key : "";
}

}  // namespace forkjoin::scenario
