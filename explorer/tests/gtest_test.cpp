// From a failing GoogleTest case to the cause.
#include <forkjoin/atomic.hpp>
#include <forkjoin/gtest.hpp>
#include <forkjoin/thread.hpp>

#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

namespace from_a_test {
namespace {

using testing::HasSubstr;

void loseAnUpdate() {
  forkjoin::Atomic<int> count{0, "the count"};
  const auto increment = [&] { count.store(count.load() + 1); };
  const forkjoin::Thread other(increment);
  increment();
  other.join();
  EXPECT_EQ(count.load(), 2);
  EXPECT_GT(count.load(), 1);
}

// Of the one failure that the test would have had.
std::string failureOf(const forkjoin::ExploreOptions& options, void (*body)()) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter catcher(&results);
    forkjoin::exploreInTest(options, body);
  }
  EXPECT_EQ(results.size(), 1);
  return results.size() == 0 ? "" : results.GetTestPartResult(0).message();
}

std::string tokenIn(const std::string& failure) {
  const std::size_t begin = failure.find("fj", failure.find("Replay token"));
  return failure.substr(begin, failure.find('\n', begin) - begin);
}

TEST(ExploreInTest, ReportsAFailedExpectationOnceShrunkAndWithItsReplay) {
  const std::string failure = failureOf({}, loseAnUpdate);
  EXPECT_THAT(failure,
              testing::ContainsRegex("failed check: .*gtest_test.cpp:[0-9]+: Expected eq"));
  EXPECT_THAT(tokenIn(failure), testing::MatchesRegex("fj3-s[0-9]+-[0-9]+t1"));
  EXPECT_THAT(failure, HasSubstr("FORKJOIN_REPLAY=" + tokenIn(failure) +
                                 " and pass --gtest_filter='ExploreInTest.Reports"));
}

TEST(ExploreInTest, ReplaysATokenAndWritesItsPage) {
  const std::string file = testing::TempDir() + "forkjoin-" + std::to_string(getpid()) + ".html";
  setenv("FORKJOIN_REPLAY", tokenIn(failureOf({}, loseAnUpdate)).c_str(), 1);
  setenv("FORKJOIN_PAGE", file.c_str(), 1);
  EXPECT_THAT(failureOf({.preemptions = 0}, loseAnUpdate), HasSubstr("after 1 schedule: failed"));
  unsetenv("FORKJOIN_REPLAY");
  unsetenv("FORKJOIN_PAGE");

  std::ifstream page(file);
  const std::string html(std::istreambuf_iterator<char>(page), {});
  EXPECT_THAT(html, HasSubstr("the count"));
  EXPECT_THAT(html, testing::ContainsRegex("these values: +count.load"));
  std::remove(file.c_str());
}

TEST(ExploreInTest, KeepsAFailureFromOutsideAnyRun) {
  const auto look = [failed = false](const auto& /*step*/, const auto& /*simulation*/) mutable {
    if (!std::exchange(failed, true)) ADD_FAILURE() << "while looking";
  };
  EXPECT_THAT(failureOf({.schedules = 1, .onStep = look}, [] {}), HasSubstr("while looking"));
}

}  // namespace
}  // namespace from_a_test
