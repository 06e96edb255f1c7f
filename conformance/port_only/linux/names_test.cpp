// The names that Linux shows for threads.
#include "support/watchdog.hpp"

#include <forkjoin/latch.hpp>
#include <forkjoin/thread.hpp>

#include <gtest/gtest.h>
#include <pthread.h>

#include <array>
#include <thread>

namespace conformance {
namespace {

using forkjoin::Thread;

std::string osNameOf(pthread_t thread) {
  std::array<char, 16> name{};
  EXPECT_EQ(pthread_getname_np(thread, name.data(), name.size()), 0);
  return name.data();
}

TEST(OsNames, ANameReachesTheSystemCutBetweenCharacters) {
  pthread_t handle{};
  forkjoin::Latch started;
  forkjoin::Latch latch;
  const Thread thread([&] {
    handle = pthread_self();
    started.countDown();
    latch.await();
  });
  started.await();
  EXPECT_EQ(osNameOf(handle), thread.getName());
  for (const auto& [name, shown] : std::vector<std::pair<std::string, std::string>>{
           {"fifteen-exactly", "fifteen-exactly"},
           {"longer-than-fifteen", "longer-than-fif"},
           {"fourteen-bytes\u00e9", "fourteen-bytes"},
           {"twelve-bytes\U0001F600", "twelve-bytes"},
           {"twelve-bytes\u20acx", "twelve-bytes\u20ac"},
           {std::string(20, '\x80'), std::string(15, '\x80')},
           {"", ""}}) {
    thread.setName(name);
    EXPECT_EQ(osNameOf(handle), shown);
    EXPECT_EQ(thread.getName(), name);
  }
  latch.countDown();
  thread.join();
  thread.setName("ended");
  EXPECT_EQ(thread.getName(), "ended");
}

TEST(OsNames, OtherThreadsAreRenamedOnlyOnRequestAndTheProcessNever) {
  const std::string process = osNameOf(pthread_self());
  inFreshProcess([&] {
    Thread::currentThread().setName("renamed");
    EXPECT_EQ(osNameOf(pthread_self()), process);
  });
  std::thread([&] {
    const Thread self = Thread::currentThread();
    EXPECT_EQ(osNameOf(pthread_self()), process);
    self.setName("renamed");
    EXPECT_EQ(osNameOf(pthread_self()), "renamed");
  }).join();
}

}  // namespace
}  // namespace conformance
