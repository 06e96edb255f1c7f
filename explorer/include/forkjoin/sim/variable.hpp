// What `Atomic` and `Plain` have in common on the simulated back end: a name, and their steps.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace forkjoin::inline simulated::port {

// The objects that pointers point to are numbered, since addresses differ from run to run.
Operand operandOfAddress(std::uintptr_t address);

template <class T>
Operand operandOf(const T& held) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<std::int64_t>(held);
  } else if constexpr (std::is_pointer_v<T>) {
    return operandOfAddress(reinterpret_cast<std::uintptr_t>(held));
  } else {
    return {};
  }
}

class Variable {
 public:
  struct Access {
    Op op = Op::ld;
    Touch touch = Touch::read;
    // A `Plain` has none.
    std::optional<std::memory_order> order = std::nullopt;
    Operand first{};
    Operand second{};
    // False for a write of what was there already.
    bool changes = false;
    // Of a write to an `Atomic`: the value that it replaces.
    std::span<const std::byte> before{};
    // Of a load: how many later stores it misses.
    int age = 0;
  };

  // The writes to a `Plain` that are no step.
  enum class Write : std::uint8_t { initialises, changes, destroys };

  constexpr Variable(std::string_view name, Site declared) : plate_("variable", name, declared) {}

  void setName(std::string_view name) { plate_.setName(name); }
  [[nodiscard]] constexpr Site declared() const { return plate_.declared(); }

  // Each call begins with this, before it touches the variable.
  [[nodiscard]] Visit begin(const char* call, Site site) const {
    return {plate_, identity_, call, site};
  }
  // `how` is a read or a write.
  void requireOrder(Touch how, std::memory_order order, const Visit& visit) const;

  // These two come between `beginStep` and `endStep`. The first may replace `seen` with an older
  // store's value, and gives that store's age.
  [[nodiscard]] int chooseStore(std::memory_order order, std::span<std::byte> seen) const;
  [[nodiscard]] static bool failsSpuriously();

  // Follows `beginStep` and the access itself.
  void endStep(const Access& access) const;
  void writeWithoutStep(Write write, Site site) const;

  void awaitNotification(const std::function<bool()>& isUnchanged, Site site) const;
  void notifyOne(Site site) const;
  void notifyAll(Site site) const;

 private:
  Nameplate plate_;
  Shadow shadow_;
  mutable Identity identity_{};  // given at first use, so that a variable can be `constinit`
};

// An operator has no room for a default argument, so its operand notes the line.
template <class T>
struct Placed {
  template <std::convertible_to<T> Given>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a `Placed` does not convert to `T`.
  Placed(Given&& given, Site where = Site::here())
      : operand(static_cast<T>(std::forward<Given>(given))), site(where) {}

  T operand;
  Site site;
};

}  // namespace forkjoin::inline simulated::port

#include <forkjoin/port/base/epilogue.hpp>
