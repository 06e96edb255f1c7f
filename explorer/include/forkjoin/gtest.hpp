// Runs a body under the explorer from a GoogleTest case. The same source builds natively too, and
// the body is then called once, on real threads.
//
//   TEST(Counter, LosesNoUpdate) {
//     forkjoin::exploreInTest([] { ...; EXPECT_EQ(count.load(), 2); });
//   }
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <forkjoin/explore_options.hpp>
#ifdef FORKJOIN_SIM
#include <forkjoin/explore.hpp>
#include <forkjoin/trace.hpp>
#endif

#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND {

#ifdef FORKJOIN_SIM

namespace port {

// While it exists, a failed assertion in a run is that run's finding. Other results are kept.
class AssertionCatcher final : public testing::ScopedFakeTestPartResultReporter {
 public:
  explicit AssertionCatcher(testing::TestPartResultArray& others)
      : ScopedFakeTestPartResultReporter(INTERCEPT_ONLY_CURRENT_THREAD, &others) {}

  void ReportTestPartResult(const testing::TestPartResult& result) override {
    if (!result.failed()) return;
    const std::string file = result.file_name() != nullptr ? result.file_name() : "";
    if (!failCheck(file + ":" + std::to_string(result.line_number()) + ": " + result.message())) {
      ScopedFakeTestPartResultReporter::ReportTestPartResult(result);
    }
  }
};

inline std::string howToReplayTest(const std::string& token) {
  const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
  const std::string name =
      test == nullptr ? "*" : std::string(test->test_suite_name()) + "." + test->name();
  return "To run it again, set FORKJOIN_REPLAY=" + token + " and pass --gtest_filter='" + name +
         "'.\nFor its page, set FORKJOIN_PAGE=failure.html.\n";
}

}  // namespace port

// A finding fails the test, once. FORKJOIN_REPLAY in the environment names the one schedule to run,
// and FORKJOIN_PAGE a file for the page of a finding.
inline void exploreInTest(ExploreOptions options, const std::function<void()>& body,
                          port::Site site = port::Site::here()) {
  const auto setting = [](const char* name) -> std::string {
    const char* const text = std::getenv(name);
    return text != nullptr ? text : "";
  };
  if (const std::string token = setting("FORKJOIN_REPLAY"); !token.empty()) options.replay = token;
  const std::string pageFile = setting("FORKJOIN_PAGE");

  ExploreReport report;
  testing::TestPartResultArray outsideRuns;
  std::ofstream page;
  {
    const port::AssertionCatcher catcher(outsideRuns);
    report = explore(options, body);
    if (report.failed() && report.finding->kind != Finding::Kind::nondeterministic &&
        !pageFile.empty()) {
      page.open(pageFile);
      writeReportHtml(page, report, body, options);
      page.close();
    }
  }

  for (int i = 0; i < outsideRuns.size(); ++i) {
    const testing::TestPartResult& result = outsideRuns.GetTestPartResult(i);
    ADD_FAILURE_AT(result.file_name(), result.line_number()) << result.message();
  }
  if (page.fail()) ADD_FAILURE_AT(site.file, site.line) << "cannot write " << pageFile;
  report.howToReplay = port::howToReplayTest(report.token);
  if (report.failed()) {
    ADD_FAILURE_AT(site.file, site.line) << report.summary();
  } else if (report.escapedExceptions > 0 || !report.coverage.empty() || !report.scope.empty() ||
             !report.correctedFaults.empty()) {
    std::cout << report.summary();
  }
}

#else

inline void exploreInTest(const ExploreOptions& /*options*/, const std::function<void()>& body,
                          port::Site /*site*/ = port::Site::here()) {
  body();
}

#endif

inline void exploreInTest(const std::function<void()>& body, port::Site site = port::Site::here()) {
  exploreInTest({}, body, site);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#include <forkjoin/port/base/epilogue.hpp>
