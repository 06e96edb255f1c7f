// What happens before what, by vector clocks. That says whether two accesses to a `Plain` race, and
// which stores a load of an `Atomic` may return.
//
// The order in which stores are made is their modification order, and the order in which `seq_cst`
// operations are made is their total order. A load may return any store but those before one that
// it must see. An edge matters only between two such accesses, so nothing is tracked before a run's
// first.
#pragma once

#include <forkjoin/sim/shadow.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace forkjoin::sim {

class Causality {
 public:
  [[nodiscard]] bool isTracking() const { return tracking_; }

  void onStart(int parent, int child);
  void onAtomic(int thread, std::size_t word, port::Touch how, std::memory_order order);
  void onFence(int thread, std::memory_order order);
  // Returns an earlier access that this one races with.
  std::optional<Race::Access> onPlain(std::size_t word, const Race::Access& access);

  // After this, `onLoad` and `onStore` take the place of `onAtomic` for the program's variables. A
  // store's age is the number of those that came after it.
  void keepOldStores() { keepsOldStores_ = true; }
  [[nodiscard]] bool keepsOldStores() const { return keepsOldStores_; }
  void onLoad(int thread, std::size_t word, std::memory_order order, int age);
  void onStore(const Race::Access& origin, std::size_t word, port::Touch how,
               std::memory_order order, std::span<const std::byte> before, std::int64_t time);
  [[nodiscard]] int oldestReadable(int thread, std::size_t word, std::memory_order order,
                                   std::int64_t time);
  [[nodiscard]] std::span<const std::byte> valueOf(std::size_t word, int age);
  [[nodiscard]] const Race::Access& originOf(std::size_t word, int age);

 private:
  static constexpr std::size_t kMostStores = 16;
  // The standard asks that a store becomes visible in a reasonable time.
  static constexpr std::int64_t kNanosUntilVisible = 1'000'000;

  // For each thread, by number, the last of its epochs that is known to be over or under way.
  using Clock = std::vector<std::uint32_t>;

  // A `seq_cst` fence makes stores visible without making them happen before anything.
  struct Knowledge {
    void add(const Knowledge& other);
    void addView(const Knowledge& other);

    Clock order;
    Clock view;
    std::uint64_t viewOfSeqCst = 0;  // how many of those operations it covers
  };

  struct Actor {
    Knowledge now;
    Knowledge atReleaseFence;
    Knowledge forAcquireFence;
  };

  struct Visit {
    Race::Access access;
    std::uint32_t epoch = 0;
  };

  struct Store {
    Race::Access origin;
    std::int64_t time = 0;
    // For each thread, the epoch in which it made this store or first read it, or 0.
    Clock seen{};
    // The number of the first `seq_cst` operation that did either, or 0.
    std::uint64_t seenBySeqCst = 0;
    // These two are filled in when it is overwritten.
    std::vector<std::byte> value{};
    Knowledge released{};
  };

  struct Word {
    Knowledge released;
    // Of a `Plain`: the last write, and each thread's last read since then.
    std::vector<Visit> visits;
    // Of an `Atomic`: a ring, and how many stores there have been.
    std::vector<Store> stores;
    std::size_t newest = 0;
  };

  Actor& actorOf(int thread);
  void beginEpoch(int thread);
  Store& storeOf(std::size_t word, int age);
  void noteSeen(Store& store, int thread, std::memory_order order);
  static bool isSeenIn(const Store& store, const Knowledge& knowledge);

  bool tracking_ = false;
  bool keepsOldStores_ = false;
  std::vector<Actor> actors_;
  std::vector<Word> words_;
  Knowledge atSeqCstFences_;  // only its view counts
  std::uint64_t seqCstOperations_ = 0;
};

}  // namespace forkjoin::sim
