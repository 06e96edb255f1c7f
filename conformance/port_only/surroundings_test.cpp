// What the port reads from the machine: environment variables, in any locale.
#include "support/locale.hpp"
#include "support/watchdog.hpp"

#include <forkjoin/port/jvm/environment.hpp>
#include <forkjoin/snapshot.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

namespace conformance {
namespace {

constexpr const char* kVariable = "FORKJOIN_TEST_SETTING";

std::optional<int> integerFrom(const char* text) {
  setenv(kVariable, text, 1);
  return forkjoin::port::integerFromEnvironment(kVariable);
}

std::optional<bool> flagFrom(const char* text) {
  setenv(kVariable, text, 1);
  return forkjoin::port::flagFromEnvironment(kVariable);
}

TEST(Surroundings, SettingsMayHaveAnyCaseAndSpaceAroundThem) {
  EXPECT_EQ(integerFrom("0"), 0);
  EXPECT_EQ(integerFrom(" 12\r\n"), 12);
  EXPECT_EQ(integerFrom("  "), std::nullopt);
  EXPECT_EQ(flagFrom("1"), true);
  EXPECT_EQ(flagFrom("TRUE "), true);
  EXPECT_EQ(flagFrom("False"), false);
  EXPECT_EQ(flagFrom(""), std::nullopt);
}

TEST(Surroundings, ASettingThatMakesNoSenseIsReportedAndIgnored) {
  inFreshProcess(
      [] {
        for (const char* text : {"-1", "4x", "1 2", "99999999999"}) {
          EXPECT_EQ(integerFrom(text), std::nullopt) << text;
        }
        EXPECT_EQ(flagFrom("maybe"), std::nullopt);
      },
      "FORKJOIN_TEST_SETTING=\"-1\": expected a whole number.*\"maybe\": expected 1, 0, true");
}

TEST(Surroundings, NumbersAreReadAndPrintedAlikeInEveryLocale) {
  forkjoin::PoolSnapshot pool;
  pool.parallelism = 12345;
  const std::string classic = pool.toString();
  inFreshProcess([&] {
    const GroupingLocale locale;
    EXPECT_EQ(pool.toString(), classic);
    EXPECT_EQ(integerFrom("12 "), 12);
    EXPECT_EQ(integerFrom("1 024"), std::nullopt);
  });
}

}  // namespace
}  // namespace conformance
