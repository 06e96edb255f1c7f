// What a scenario observed, as text in the notation of the catalogue's behaviours.tsv.
#pragma once

#include <concepts>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace conformance {

// What tests throw. Its message is how it is shown.
struct Boom : std::runtime_error {
  explicit Boom(const std::string& label = "Boom") : std::runtime_error(label) {}
};
// The nearest thing to a Java `Error`: it is not even a `std::exception`.
struct Err {};

[[noreturn]] void boom();
std::exception_ptr boomPointer(const std::string& label = "Boom");

using Texts = std::vector<std::string>;

// An empty string is the result of a task that has none, so it is shown as Java's null.
std::string show(const std::string& text);
std::string show(const Texts& texts);
std::string show(const std::exception_ptr& exception);
template <std::integral Number>
std::string show(Number number) {
  if constexpr (std::is_same_v<Number, bool>) {
    return number ? "true" : "false";
  } else {
    return std::to_string(number);
  }
}

// What `call` returns, or "ok", or "throws" and the exception.
template <class Callable>
std::string outcomeOf(const Callable& call) {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return "ok";
    } else {
      return show(call());
    }
  } catch (...) {
    return "throws " + show(std::current_exception());
  }
}

// A list that any thread may add to.
class Log {
 public:
  void add(std::string entry);
  [[nodiscard]] Texts entries() const;

 private:
  mutable std::mutex mutex_;
  Texts entries_;
};

Texts sorted(Texts texts);
Texts distinct(Texts texts);

// Named observations, from any thread.
class Facts {
 public:
  template <class Value>
  void see(const char* name, const Value& value) {
    record(name, show(value));
  }
  template <class Callable>
  void seeCall(const char* name, const Callable& call) {
    record(name, outcomeOf(call));
  }

  // Fails unless the facts since the last call are just these: "name=value; ...", in any order.
  // One that is seen more than once is written "name=value (3 times)".
  void expectSeen(const std::string& expected, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE());

 private:
  void record(const char* name, const std::string& value);

  std::mutex mutex_;
  Texts facts_;
};

}  // namespace conformance
