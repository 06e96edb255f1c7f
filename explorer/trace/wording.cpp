#include "wording.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

namespace forkjoin::tracing {
namespace {

std::ostringstream plainStream() {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  return text;
}

std::string locationOf(const Run& run, const sim::Step& step) {
  if (step.field != nullptr) {
    const auto isAsExpected = [&](const auto& pool) {
      return pool.second.title.empty() == (pool.first != step.object.number);
    };
    // It is the only pool in use.
    const bool isObvious = step.object.kind == sim::Kind::pool &&
                           std::all_of(run.pools.begin(), run.pools.end(), isAsExpected);
    return isObvious ? step.field : step.field + (" of " + mention(step.object));
  }
  if (step.index < 0) return mention(step.object);
  const auto queue = run.queueOfArray.find(step.object.number);
  const bool isQueue = step.object.kind == sim::Kind::array && queue != run.queueOfArray.end() &&
                       !queue->second->name.empty();
  return "slot " + std::to_string(step.index) + " of " +
         (isQueue ? queue->second->name : mention(step.object));
}

std::string statusOf(const about::Description& design, std::int64_t status) {
  if (const char* const outcome = outcomeOf(design, status)) return outcome;
  return design.waiter.in(status) != 0 ? "pending, with a waiter" : "pending";
}

std::string valueOf(const Run& run, const Access& access, const sim::Value& value) {
  if (value.type == sim::Value::Type::object) {
    return value.object.isNull() ? "null" : mention(value.object);
  }
  const sim::Step& step = access.step;
  const about::Word* const layout = access.design == nullptr || step.field == nullptr
                                        ? nullptr
                                        : access.design->findWord(step.field);
  if (layout == nullptr) return std::to_string(value.number);
  if (step.object.kind == sim::Kind::task) return statusOf(*access.design, value.number);
  if (step.object.kind != sim::Kind::pool || layout->inBrief == nullptr) {
    return digitsOf(*layout, value.number);
  }
  return '[' + meaningOf(run.pools.at(step.object.number), *layout, value.number) + ']';
}

std::string memoryDeedOf(const Run& run, const Access& access) {
  const sim::Step& step = access.step;
  const std::string location = locationOf(run, step);
  const auto value = [&](std::size_t index) { return valueOf(run, access, step.values.at(index)); };
  // A `Plain` of a class type has no value to show.
  if (step.values[0].type == sim::Value::Type::absent) {
    return (isLoad(step) ? "reads " : "writes ") + location;
  }
  if (isLoad(step)) return "reads " + location + ": " + value(0);
  if (hasFailed(step)) {
    const bool isWeak = step.call != nullptr && std::string_view(step.call).ends_with("_weak");
    return "fails to change " + location + (isWeak ? " from " : ", which is not ") + value(0);
  }
  if (step.values[1].type == sim::Value::Type::absent)
    return "sets " + location + " to " + value(0);
  return "changes " + location + " from " + value(step.op == sim::Op::cas ? 0 : 1) + " to " +
         valueOf(run, access, valueAfter(step));
}

}  // namespace

std::string countOf(std::ptrdiff_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string durationOf(std::int64_t nanos) {
  constexpr std::array kUnits = {"ns", "us", "ms", "s"};
  constexpr int kDigits = 4;
  auto amount = static_cast<double>(nanos);
  std::size_t unit = 0;
  for (; amount >= 999.95 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  std::ostringstream text = plainStream();
  if (amount >= 1000) text << std::fixed;
  text << std::setprecision(amount >= 1000 ? 0 : kDigits) << amount << ' ' << kUnits.at(unit);
  return text.str();
}

std::string digitsOf(const about::Word& layout, std::int64_t word) {
  if (layout.width == 1) return word != 0 ? "true" : "false";
  std::ostringstream text = plainStream();
  text << "0x" << std::hex << std::setfill('0') << std::setw(layout.width / 4)
       << (static_cast<std::uint64_t>(word) & ~std::uint64_t{0} >> (64 - layout.width));
  return text.str();
}

std::string meaningOf(const Pool& pool, const about::Word& layout, std::int64_t word) {
  if (layout.field != pool.design->fields.ctl) return layout.inBrief(word);
  const auto count = [&](about::Mask mask, const char* what) {
    const int surplus = mask.signedIn(word);
    return std::to_string(pool.parallelism + surplus) + what + std::to_string(surplus) + "), ";
  };
  return count(pool.design->active, " active (AC ") + count(pool.design->total, " in all (TC ") +
         layout.inBrief(word);
}

std::string deedOf(const Run& run, int step) {
  using enum sim::Op;
  const Access& access = run.at(step);
  if (access.step.op <= add) {
    const char* const order = access.step.kind;
    const bool isStale = access.step.op != cas && access.step.result != nullptr;
    return memoryDeedOf(run, access) +
           (order == nullptr ? "" : std::string(" (") + order + (isStale ? ", stale)" : ")"));
  }

  const std::string object = access.step.object.isNull() ? "" : mention(access.step.object);
  const bool isOfMonitor =
      access.step.op == lock || access.step.op == unlock || access.step.op == notify;
  if (isOfMonitor && access.step.call != nullptr) {
    return "is in " + std::string(access.step.call) + " on " + object;
  }
  const char* const answer = access.step.values[0].number != 0 ? ": yes" : ": no";
  // clang-format off
  switch (access.step.op) {
    case lock: return "takes the monitor of " + object;
    case unlock: return "releases the monitor of " + object;
    case notify: return "notifies any that wait on " + object;
    case wait: return "waits on " + object;
    case wake: return "wakes up";
    case start: return (hasFailed(access.step) ? "fails to start " : "starts ") + object;
    case begin: return "begins";
    case end: return "ends";
    case join: return "sees " + object + " end";
    case await: return "sees the pool's workers end";
    case yield: return "yields";
    case park: return "parks";
    case unpark: return "unparks " + object;
    case intr: return "interrupts " + object;
    case isintr: return "asks whether " + object + " is interrupted" + answer;
    case clrintr: return std::string("clears its interrupt, if it has one") + answer;
    case blocked: return "asks whether " + object + " is waiting" + answer;
    case time: return "reads the clock: " + durationOf(access.step.values[0].number);
    case rand: return "draws a random number";
    default: return "notes: " + access.note;
  }
  // clang-format on
}

std::string sentenceOf(const Run& run, int step) {
  return run.sentence({.thread = run.at(step).step.thread, .text = deedOf(run, step)});
}

}  // namespace forkjoin::tracing
