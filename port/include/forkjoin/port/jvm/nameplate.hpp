// What the simulator knows of one of the program's locks or variables: its name, whether it is
// alive, and who is calling it. Empty unless there is a simulator.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/native_use.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

#ifdef FORKJOIN_SIM

// None of this is a step. Its owner can be `constinit`.
class Nameplate {
 public:
  constexpr Nameplate(const char* noun, std::string_view name, Site declared)
      : noun_(noun), name_(name), declared_(declared) {
    if (std::is_constant_evaluated()) return;
    if (!name.empty()) setName(name);
    noteBirth();
  }
  Nameplate(const Nameplate&) = delete;
  Nameplate& operator=(const Nameplate&) = delete;
  constexpr ~Nameplate() {
    if (!std::is_constant_evaluated()) noteDeath();
  }

  void setName(std::string_view name);

  // True once in each run, if an earlier run used the owner too. That run's threads are gone, and
  // may have left it locked or awaited.
  [[nodiscard]] bool outlivedRun();

  void setHeld(Site site);
  void setFree(bool wasHeld, Site site);
  // Ends the run with a finding: the calling thread does `deed` to the owner.
  void reportMisuse(const std::string& deed, const std::string& circumstance) const;

  // Such as `mutex "left"`, or `the mutex made at bank.cpp:12`.
  [[nodiscard]] std::string describe() const { return describe(noun_, name_, declared_); }
  static std::string describe(const char* noun, std::string_view name, Site declared);
  // Such as `, which T1 locked at bank.cpp:20,`, or nothing.
  [[nodiscard]] std::string describeHolder() const;
  [[nodiscard]] constexpr Site declared() const { return declared_; }

 private:
  friend class Visit;

  void noteBirth() const;
  void noteDeath() const;

  const char* noun_;
  std::string_view name_;
  Site declared_;
  int holder_ = -1;
  Site heldSince_{};
  mutable std::uint64_t labelledInRun_ = 0;
  std::uint64_t usedInRun_ = 0;
  Shadow aliveShadow_;
};

// One call of the owner's, which must be alive until this ends. After it, the thread may be
// preempted.
class Visit {
 public:
  // It follows neither reference before it knows that the owner is alive.
  Visit(const Nameplate& ownersPlate, const Object& owner, const char* method, Site where);
  // For an owner that gets its identity at its first use.
  Visit(const Nameplate& ownersPlate, Identity& owner, const char* method, Site where);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  // From now on the owner may be destroyed, and the caller does not touch it.
  void letGo() { needsOwner = false; }
  // For a wait that may end for no reason.
  [[nodiscard]] static bool endsSpuriously();
  // For a notification that may go to any waiter. They are counted from the oldest.
  [[nodiscard]] static std::size_t chooseWaiter(std::size_t waiters);

  const Nameplate& plate;
  const char* const call;
  const Site site;
  Identity identity;
  Visit* outer = nullptr;
  bool needsOwner = true;

 private:
  bool begin();
  void introduce(Identity owner);
};

#else

class Nameplate {
 public:
  constexpr Nameplate(const char* /*noun*/, std::string_view /*name*/, Site /*declared*/) {
    if (!std::is_constant_evaluated()) vocabulary::refuseSimulatedCaller();
  }

  void setName(std::string_view /*name*/) {}
  [[nodiscard]] bool outlivedRun() { return false; }
  void setHeld(Site /*site*/) {}
  void setFree(bool /*wasHeld*/, Site /*site*/) {}
  void reportMisuse(const std::string& /*deed*/, const std::string& /*circumstance*/) const {}
};

class Visit {
 public:
  Visit(const Nameplate& /*plate*/, const Object& /*owner*/, const char* /*method*/,
        Site /*site*/) {
    vocabulary::refuseSimulatedCaller();
  }

  void letGo() {}
  [[nodiscard]] static bool endsSpuriously() { return false; }
  [[nodiscard]] static std::size_t chooseWaiter(std::size_t /*waiters*/) { return 0; }
};

#endif

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
