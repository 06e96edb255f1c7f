// One step of a simulated run, as plain data. Code on either back end may include this.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/steps.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace forkjoin::sim {

using vocabulary::Kind;
using vocabulary::Op;

// Such as `q3`. Each kind is numbered in the order of first appearance in the run.
struct Name {
  Kind kind = Kind::other;
  std::int32_t number = -1;

  [[nodiscard]] bool isNull() const { return number < 0; }
  bool operator==(const Name& other) const = default;
};

struct Value {
  enum class Type : std::uint8_t { absent, number, object };

  Type type = Type::absent;
  std::int64_t number = 0;
  Name object{};
};

struct SourceLine {
  const char* file = "";
  int line = 0;
  const char* function = "";
};

// Which members are set depends on `op`; docs/verification/fidelity.md lists the forms.
struct Step {
  int thread = 0;
  Op op = Op::yield;
  Name object{};
  const char* field = nullptr;
  std::int32_t index = -1;        // of an array element
  const char* kind = nullptr;     // of a random value; or a variable's memory order
  std::array<Value, 2> values{};  // the value; or expected and new; or new (or delta) and old
  const char* result = nullptr;   // ok, fail, signal, intr, timeout or stale
  std::string_view text{};        // of a note; valid only while the step is being reported
  SourceLine source{};
  std::int64_t time = 0;         // on the virtual clock, in nanoseconds
  bool threw = false;            // the note is of a call, and its value is the exception
  bool changesVariable = false;  // it writes an `Atomic` or a `Plain`, and not what was there
  const char* call = nullptr;    // the method of the program's lock or variable that it is part of
  int waitedFor = -1;            // of a lock: the thread that held the monitor when this one came
};

// Whether it takes a locked instruction on x86, as a volatile store does.
inline bool isLockedInstruction(Op op) {
  return op == Op::stv || (op >= Op::cas && op <= Op::unlock);
}

const char* toString(Op op);
std::string toString(Name name);

// The step as a line of a trace, such as `T0 cas p0.runState 0 1 ok`.
std::string toString(const Step& step);
void appendTo(std::string& line, const Step& step);

// Such as `port/jvm/latch.cpp:51`, whatever directory the library was built in.
std::string toString(const SourceLine& source);

}  // namespace forkjoin::sim

#include <forkjoin/port/base/epilogue.hpp>
