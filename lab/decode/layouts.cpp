#include "decode/layouts.hpp"

#include <fmt/core.h>

#include <array>
#include <string>
#include <utility>

namespace fjlab {
namespace {

struct Bits {
  int high;
  int low;

  [[nodiscard]] std::int64_t of(const RawWord& raw) const {
    const std::uint64_t mask = (std::uint64_t{2} << (high - low)) - 1;
    return static_cast<std::int64_t>((raw.bits >> low) & mask);
  }

  [[nodiscard]] std::string name() const {
    return high == low ? std::to_string(high) : fmt::format("{}-{}", high, low);
  }
};

constexpr Bits kLowHalf{15, 0};
constexpr Bits kCounter{30, 16};
constexpr Bits kSign{31, 31};

void field(const RawWord& raw, DecodedWord& out, std::string_view name, Bits bits,
           std::string meaning) {
  out.fields.push_back({name, bits.name(), bits.of(raw), std::move(meaning)});
}

void flag(const RawWord& raw, DecodedWord& out, std::string_view name, int bit, const char* ifSet,
          const char* ifClear) {
  const Bits bits{bit, bit};
  field(raw, out, name, bits, bits.of(raw) != 0 ? ifSet : ifClear);
}

void unused(const RawWord& raw, DecodedWord& out, Bits bits) {
  if (bits.of(raw) == 0) return;
  out.warnings.push_back(fmt::format("this word never has a bit set at {}", bits.name()));
}

// Both designs store a count of workers minus the parallelism, as a signed 16-bit number.
void workerCount(const RawWord& raw, DecodedWord& out, std::string_view name, Bits bits,
                 std::string_view what) {
  const auto excess = static_cast<std::int16_t>(bits.of(raw));
  std::string meaning = fmt::format("{}: parallelism {:+}", what, excess);
  if (raw.parallelism) {
    const int count = *raw.parallelism + excess;
    meaning = fmt::format("{}: {}", what, count);
    if (count < 0) {
      out.warnings.push_back(
          fmt::format("{} gives a negative count; is --parallelism right?", name));
    }
  }
  out.fields.push_back({name, bits.name(), excess, meaning});
}

void workerCounts(const RawWord& raw, DecodedWord& out) {
  workerCount(raw, out, "AC", {63, 48}, "active workers");
  workerCount(raw, out, "TC", {47, 32}, "workers in all");
}

// JDK 7 stores an index complemented, so that zero can mean "nobody".
std::int64_t complementedIndex(const RawWord& raw) { return 0xffff - kLowHalf.of(raw); }

std::string idleTop(bool anyoneWaits, std::int64_t index) {
  return anyoneWaits ? fmt::format("the worker at index {} is on top of the idle stack", index)
                     : "no worker is idle";
}

void ctl7(const RawWord& raw, DecodedWord& out) {
  workerCounts(raw, out);
  flag(raw, out, "ST", 31, "the pool is terminating", "the pool is not terminating");
  field(raw, out, "EC", kCounter, "the top idle worker's count of wake-ups");
  field(raw, out, "ID", kLowHalf, idleTop(Bits{30, 0}.of(raw) != 0, complementedIndex(raw)));
}

void eventCount7(const RawWord& raw, DecodedWord& out) {
  unused(raw, out, kSign);
  field(raw, out, "EC", kCounter, "times released from the idle stack, modulo 32768");
  field(raw, out, "ID", kLowHalf,
        fmt::format("the worker at index {}, complemented", complementedIndex(raw)));
}

void scanGuard7(const RawWord& raw, DecodedWord& out) {
  const std::int64_t mask = kLowHalf.of(raw);
  field(raw, out, "sequence", {31, 17}, "advances as workers change, so that a scan can notice");
  flag(raw, out, "SG_UNIT", 16, "the workers array is locked", "the workers array is not locked");
  field(raw, out, "mask", kLowHalf, fmt::format("scans cover workers 0 to {}", mask));
  if ((mask & (mask + 1)) != 0)
    out.warnings.emplace_back("the mask is always a power of two less 1");
}

void status7(const RawWord& raw, DecodedWord& out) {
  constexpr std::array kFromMinusThree{"EXCEPTIONAL: it threw", "CANCELLED", "NORMAL: it completed",
                                       "not done",
                                       "SIGNAL: not done, and a thread has asked to be notified"};
  const auto status = static_cast<std::int32_t>(raw.bits);
  const bool known = status >= -3 && status <= 1;
  out.fields.push_back({"status", "31-0", status,
                        known ? kFromMinusThree[static_cast<unsigned>(status + 3)] : "unknown"});
  if (!known) out.warnings.emplace_back("a JDK 7 status is always from -3 to 1");
}

void ctl8(const RawWord& raw, DecodedWord& out) {
  workerCounts(raw, out);
  flag(raw, out, "INACTIVE", 31, "copied from the top idle worker's scanState",
       "clear while the idle stack is empty");
  field(raw, out, "SS", kCounter, "the version of the top idle worker's scanState");
  field(raw, out, "ID", kLowHalf, idleTop(Bits{31, 0}.of(raw) != 0, kLowHalf.of(raw)));
}

void runState8(const RawWord& raw, DecodedWord& out) {
  flag(raw, out, "SHUTDOWN", 31, "submissions are rejected", "submissions are accepted");
  flag(raw, out, "TERMINATED", 30, "termination is complete", "not terminated");
  flag(raw, out, "STOP", 29, "workers are being stopped and tasks cancelled", "not stopping");
  unused(raw, out, {28, 3});
  flag(raw, out, "STARTED", 2, "workQueues has been created", "nothing has been submitted yet");
  flag(raw, out, "RSIGNAL", 1, "a thread waits for the lock", "no thread waits for the lock");
  flag(raw, out, "RSLOCK", 0, "the run-state lock is held", "the run-state lock is free");
}

void scanState8(const RawWord& raw, DecodedWord& out) {
  if (raw.bits == 0x8000'0000) {
    field(raw, out, "INACTIVE", kSign, "a submission queue, which has no worker");
    return;
  }
  const bool inactive = kSign.of(raw) != 0;
  flag(raw, out, "INACTIVE", 31, "the worker is on the idle stack", "the worker is active");
  field(raw, out, "version", kCounter, "times released from the idle stack, modulo 32768");
  // A worker's index is odd, so its lowest bit is free to double as SCANNING.
  field(raw, out, "index", {15, 1}, fmt::format("the worker at index {}", kLowHalf.of(raw) | 1));
  flag(raw, out, "SCANNING", 0, inactive ? "not running a task" : "looking for work",
       "running a task");
}

void config8(const RawWord& raw, DecodedWord& out) {
  flag(raw, out, "SHARED_QUEUE", 31, "a submission queue", "a pool, or a worker's queue");
  unused(raw, out, {30, 17});
  flag(raw, out, "FIFO_QUEUE", 16, "async mode: oldest task first", "LIFO: newest task first");
  field(raw, out, "SMASK", kLowHalf,
        kSign.of(raw) != 0 ? "the queue's index" : "a pool's parallelism, or a queue's index");
}

const char* completion8(std::int64_t done) {
  if (done == 0x0) return "not done";
  if (done == 0xf) return "NORMAL: it completed";
  if (done == 0xc) return "CANCELLED";
  if (done == 0x8) return "EXCEPTIONAL: it threw";
  return nullptr;
}

void status8(const RawWord& raw, DecodedWord& out) {
  constexpr Bits kDone{31, 28};
  const char* const completion = completion8(kDone.of(raw));
  field(raw, out, "DONE_MASK", kDone, completion != nullptr ? completion : "unknown");
  if (completion == nullptr) out.warnings.emplace_back("DONE_MASK is always 0, 8, 12 or 15");
  unused(raw, out, {27, 17});
  flag(raw, out, "SIGNAL", 16, "a thread has asked to be notified", "no thread has waited");
  field(raw, out, "tag", kLowHalf,
        fmt::format("getForkJoinTaskTag() is {}", static_cast<std::int16_t>(raw.bits)));
}

constexpr std::array kLayouts{
    Layout{"jdk7", "ctl", 64, ctl7},
    Layout{"jdk7", "eventCount", 32, eventCount7},
    Layout{"jdk7", "scanGuard", 32, scanGuard7},
    Layout{"jdk7", "status", 32, status7},
    Layout{"jdk8", "ctl", 64, ctl8},
    Layout{"jdk8", "runState", 32, runState8},
    Layout{"jdk8", "scanState", 32, scanState8},
    Layout{"jdk8", "config", 32, config8},
    Layout{"jdk8", "status", 32, status8},
};

}  // namespace

std::span<const Layout> layouts() { return kLayouts; }

}  // namespace fjlab
