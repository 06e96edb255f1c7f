// Integers, timeouts, fields and guards.
#include <forkjoin/latch.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/time.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

namespace conformance {
namespace {

namespace port = forkjoin::port;
using port::Int;

// Covers: hazard:D6 hazard:D9
TEST(Primitives, IntegersWrapAndShiftAsInJava) {
  EXPECT_EQ((Int(INT32_MAX) + 1).value(), INT32_MIN);
  EXPECT_EQ((Int(INT32_MIN) - Int(INT32_MAX)).value(), 1);
  EXPECT_EQ((-Int(INT32_MIN)).value(), INT32_MIN);
  EXPECT_EQ((Int(65536) * 65536).value(), 0);
  EXPECT_EQ((Int(-16) >> 2).value(), -4);
  EXPECT_EQ(Int(-16).ushr(28).value(), 15);
  EXPECT_EQ(Int(0x18001).toShort().value(), -32767);
  EXPECT_EQ(port::Long(0x1ffffffff).toInt().value(), -1);
  EXPECT_EQ(port::xorshift(1).value(), 270369);
}

// Covers: hazard:D11
TEST(Primitives, TimeoutsSaturate) {
  const auto nanos = [](port::Timeout timeout) { return timeout.nanos().value(); };
  EXPECT_EQ(nanos(std::chrono::hours::max()), INT64_MAX);
  EXPECT_EQ(nanos(std::chrono::hours::min()), INT64_MIN);
  EXPECT_EQ(nanos(std::chrono::duration<std::uint64_t, std::nano>::max()), INT64_MAX);
  EXPECT_EQ(nanos(std::chrono::duration<double>(1e300)), INT64_MAX);
  EXPECT_EQ(nanos(std::chrono::duration<double>(1.5)), 1'500'000'000);
  EXPECT_EQ(port::Timeout(std::chrono::microseconds(1999)).millis().value(), 1);
}

// Covers: hazard:C6
TEST(Primitives, ACasLeavesItsExpectedValueAlone) {
  struct Owner : port::Object {
    Owner() : Object(port::Kind::other) {}
    port::Field<Int> field{*this, "field", 5};
  } owner;
  Int expected = 4;
  EXPECT_FALSE(owner.field.cas(expected, 6));
  EXPECT_EQ(expected.value(), 4);
  EXPECT_TRUE(owner.field.cas(5, 6));
  EXPECT_EQ(owner.field.getVolatile().value(), 6);
}

// As JDK 7's workers do with `scanGuard`, when they all leave at once.
TEST(Primitives, ThreadsThatSpinOnAWordDoNotKeepItsWriterOut) {
  using Clock = std::chrono::steady_clock;
  constexpr int kSpinners = 64;
  port::Atomic<int> word{0};
  word.store(0);  // ThreadSanitizer has no lock for a word until it has been written
  forkjoin::Latch started(1);
  forkjoin::Latch spinning(kSpinners);
  std::atomic<int> gaveUp = 0;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(30);

  const auto spin = [&] {
    started.await();
    spinning.countDown();
    for (unsigned turn = 1; word.load() != 4; ++turn) {
      if (turn % 4096 != 0 || Clock::now() < deadline) continue;
      ++gaveUp;
      return;
    }
  };
  std::vector<std::thread> spinners(kSpinners);
  for (std::thread& spinner : spinners) spinner = std::thread(spin);
  started.countDown();
  spinning.await();
  word.store(1);
  word.fetch_add(1);
  word.exchange(3);
  int seen = 3;
  EXPECT_TRUE(word.compare_exchange_strong(seen, 4));
  for (std::thread& spinner : spinners) spinner.join();
  EXPECT_EQ(gaveUp, 0);
}

// Covers: hazard:B5
TEST(Primitives, AGuardPostponesDeletionUntilTheNextSweepAfterItEnds) {
  struct Flagged final : port::HazardObject {
    explicit Flagged(bool& flag) : deleted(flag) {}
    ~Flagged() override { deleted = true; }
    bool& deleted;
  };
  bool guardedDeleted = false;
  bool otherDeleted = false;
  port::Atomic<Flagged*> source{port::make<Flagged>(guardedDeleted).detach()};
  auto guard = port::HazardPtr<Flagged>::read(source);
  port::Ref<Flagged>::adopt(source.exchange(nullptr));
  port::make<Flagged>(otherDeleted);
  EXPECT_TRUE(otherDeleted);
  EXPECT_FALSE(guard->deleted);
  EXPECT_FALSE(port::HazardPtr<Flagged>::read(source));

  guard = {};
  port::HazardObject::sweep();
  EXPECT_TRUE(guardedDeleted);
}

}  // namespace
}  // namespace conformance
