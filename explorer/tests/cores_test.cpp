// The model of cores, on programs whose times can be worked out by hand.
#include "explorer/sim/cores.hpp"

#include <forkjoin/latch.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/thread.hpp>

#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <functional>
#include <vector>

namespace cores {
namespace {

namespace port = forkjoin::port;
namespace sim = forkjoin::sim;
using forkjoin::Thread;
using sim::Picos;

constexpr Picos kTransfer = 1000;
constexpr Picos kLong = 1'000'000;
constexpr std::array kLayout{forkjoin::about::Placement{sim::Kind::task, "first", 16},
                             forkjoin::about::Placement{sim::Kind::task, "near", 20},
                             forkjoin::about::Placement{sim::Kind::task, "far", 200}};

// Everything is free but what a test prices.
struct Model {
  Model(int count, sim::Prices prices)
      : cores(simulation, count, prices, kLayout, 1, [this](const auto&, const auto& charge) {
          transfers += charge.transfers;
          lockWaits += charge.waitedForLock;
          return true;
        }) {}

  // Gives the time at which the last ends.
  Picos runThreads(const std::vector<std::function<void()>>& bodies) {
    EXPECT_TRUE(simulation.run(cores, [&] {
      const std::vector<Thread> threads(bodies.begin(), bodies.end());
      for (const Thread& thread : threads) thread.join();
    }));
    return cores.now();
  }

  sim::Simulation simulation{{.nanosPerStep = 0}};
  sim::Cores cores;
  int transfers = 0;
  int lockWaits = 0;
};

sim::Prices only(Picos sim::Prices::*member, Picos price) {
  sim::Prices prices{};
  prices.slice = 1000 * kLong;
  prices.*member = price;
  return prices;
}

TEST(CacheLine, ReadsOverlapEachOtherButNoWrite) {
  sim::CacheLine line;
  EXPECT_EQ(line.request(false, 0, 100), 100);
  EXPECT_EQ(line.request(false, 10, 100), 110);
  EXPECT_EQ(line.request(true, 20, 100), 210);
  EXPECT_EQ(line.request(false, 30, 100), 310);
  EXPECT_EQ(line.request(false, 40, 100), 310);
  EXPECT_EQ(line.request(true, 1000, 100), 1100);
}

TEST(Cores, ThreadsThatOutnumberTheCoresTakeTurns) {
  for (const auto& [count, rounds] : {std::pair(1, 4), {2, 2}, {4, 1}}) {
    Model model(count, only(&sim::Prices::slice, kLong / 10));
    const std::function<void()> compute = [&] {
      for (int piece = 0; piece < 100; ++piece) {
        model.cores.spend(kLong / 100);
        sim::note("piece", "done");
      }
    };
    const auto time = static_cast<double>(model.runThreads({compute, compute, compute, compute}));
    EXPECT_NEAR(time, rounds * kLong, kLong / 10.0) << count << " cores";
  }
}

TEST(Cores, OnlyFieldsThatShareALineMoveIt) {
  for (const auto& [other, moves] : {std::pair("near", true), {"far", false}, {"new", false}}) {
    Model model(3, only(&sim::Prices::transfer, kTransfer));
    const port::Object task(port::Kind::task);
    const auto writer = [&](const char* name, Picos delay) {
      return [&, name, delay] {
        model.cores.spend(delay);
        port::Field<port::Int> field(task, name);
        for (int round = 0; round < 50; ++round) {
          model.cores.spend(10 * kTransfer);
          field.setPlain(round);
        }
      };
    };
    const Picos time = model.runThreads({writer("first", 0), writer(other, 5 * kTransfer)});
    EXPECT_EQ(model.transfers, moves ? 99 : 0) << other;
    EXPECT_EQ(time, (moves ? 555 : 505) * kTransfer) << other;
  }
}

TEST(Cores, ALockIsHeldByOneAtATimeAndItsWaiterWakesLate) {
  constexpr Picos kWake = 1000;
  Model model(3, only(&sim::Prices::wake, kWake));
  port::Lock lock;
  const std::function<void()> hold = [&] {
    const port::Synchronized held(lock);
    model.cores.spend(kLong);
  };
  // Main begins, the two begin, the second gets the lock, and main sees it end.
  EXPECT_EQ(model.runThreads({hold, hold}), 2 * kLong + 4 * kWake);
  EXPECT_EQ(model.lockWaits, 1);
}

TEST(Cores, ATimeoutExpiresOnTheClockThatWorkMoves) {
  for (const auto& [work, isInTime] : {std::pair(900, true), {1100, false}}) {
    Model model(3, only(&sim::Prices::hit, 0));
    forkjoin::Latch done;
    bool hasCome = false;
    model.runThreads({[&] { hasCome = done.await(std::chrono::microseconds(1000)); },
                      [&, micros = work] {
                        model.cores.spend(micros * Picos{1000} * sim::kPicosPerNano);
                        done.countDown();
                      }});
    EXPECT_EQ(hasCome, isInTime) << work;
  }
}

}  // namespace
}  // namespace cores
