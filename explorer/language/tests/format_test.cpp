#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "language/file.hpp"
#include "language/generator.hpp"

namespace forkjoin::scenario {
namespace {

const std::string kRoot = FORKJOIN_SOURCE_DIR;

std::string withMain(const std::string& steps) {
  return R"({"version": 1, "latches": {"gate": 1}, "tasks": {"a": [1],
    "sum": {"parameters": ["n"], "body": ["n"]}, "c": {"completer": true, "body": []}},
    "main": [)" +
         steps + "]}";
}

template <class Read>
std::string complaintOf(const Read& read) {
  try {
    read();
  } catch (const FormatError& error) {
    return error.what();
  }
  return "no complaint";
}

void expectRefused(const std::string& text, const std::string& start) {
  const std::string complaint = complaintOf([&] { parse(text, "f"); });
  EXPECT_EQ(complaint.substr(0, start.size()), start) << text.substr(0, 200);
}

std::string withSize(const std::string& members) {
  return R"({"version": 1, "size": {"default": 2, "maximum": 4}, )" + members + "}";
}

TEST(ScenarioFile, TheSizeIsANumberInStepsOutcomesAndTheText) {
  const std::string sized = withSize(R"("about": "{size} of {size}", "main": [
    ["expect", "SIZE", "size"], ["expect", 0, ["*", "size", 5]], ["expect", 0, ["bySize", 7, 8, "a"]]])");
  EXPECT_EQ(parse(sized), parse(R"({"version": 1, "about": "2 of 2", "main": [
    ["expect", 2, 2], ["expect", 0, 10], ["expect", 0, 8]]})"));
  EXPECT_EQ(parse(sized, "f", {.size = 3, .parallelism = 5}), parse(R"({"version": 1,
    "about": "3 of 3", "pool": {"parallelism": 5}, "commonParallelism": 5, "main": [
    ["expect", 3, 3], ["expect", 0, 15], ["expect", 0, "a"]]})"));
  EXPECT_EQ(complaintOf([&] { parse(sized, "f", {.size = 4}); }),
            "f: at /main/2/2: there is no outcome for size 4");
  EXPECT_EQ(complaintOf([&] { parse(sized, "f", {.size = 5}); }),
            "f: at /size: the size is from 1 to 4, not 5");
}

TEST(ScenarioFile, OnlyAFileWithASizeReservesTheName) {
  EXPECT_NO_THROW(parse(withMain(R"(["let", "size", 1], "size")")));
  expectRefused(withSize(R"("main": [["let", "size", 1]])"),
                R"(f: at /main/0/1: "size" is already)");
  expectRefused(withSize(R"("tasks": {"Size": []}, "main": [])"), "f: at /tasks/Size: this is the");
}

TEST(ScenarioFile, ABadStepIsRefusedWithItsPlaceAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(["frok", "a"])", R"(/0/0: unknown operation "frok")"},
      {R"(["fork"])", R"(/0: "fork" takes 1 argument(s), not 0)"},
      {R"(["if", 1, 2, 3, 4])", R"(/0: "if" takes 2 or 3 argument(s), not 4)"},
      {R"([])", "/0: a call starts with the name of an operation"},
      {R"(true)", "/0: expected a number, a name or a call"},
      {R"(1.5)", "/0: expected a whole number"},
      {R"(9223372036854775808)", "/0: expected a whole number"},
      {R"(["fork", "b"])", R"(/0/1: there is no variable or task named "b")"},
      {R"(["fork", 1])", "/0/1: expected a task, not a number"},
      {R"(["join", ["pollTask"]])", "/0/1: expected a task, not a task taken from a queue"},
      {R"(["fork", "sum"])", R"(/0/1: "sum" has parameters)"},
      {R"(["new", "sum"])", R"(/0: "sum" has 1 parameter(s), not 0)"},
      {R"(["pool.invokeAll", "a", "c"])", R"(/0: "c" must not be a completer)"},
      {R"(["await", "door"])", R"(/0/1: there is no latch named "door")"},
      {R"(["expect", 1, ["bySize", 1]])", R"(/0/2: "bySize" needs the key "size")"},
      {R"(["expect", 1, ["/", 1, 0]])", "/0/2: the outcome divides by zero"},
      {R"(["expect", 1, ["factoryCalls"]])", "/0/2: an outcome can be worked out only from"},
      {R"(["sleep", 5])", "/0/1: expected a duration"},
      {R"(["sleep", "3601s"])", "/0/1: expected a duration of at most an hour"},
      {R"(["fork", "self"])", R"(/0/1: "self" exists only in a task)"},
      {R"(["super"])", R"(/0: "super" exists only in)"},
      {R"(["newChild", "c"])", R"(/0: "newChild" exists only in a completer)"},
      {R"(["let", "a", 1])", R"(/0/1: "a" is already the name of a task)"},
      {R"(["let", "x y", 1])", "/0/1: a name is 1 to 32 letters"},
      {R"(["let", "5s", 1])", "/0/1: a name cannot start with a digit"},
      {R"(["let", "x", 1], ["let", "x", "a"])", R"(/1/1: "x" already holds a number)"},
      {R"(["do", ["let", "x", 1]], "x")", "/1: there is no variable"},
      {R"(["if", 1, ["let", "x", 1], "x"])", "/0/3: there is no variable"},
      {R"(["for", "i", 0, "i"])", "/0/3: there is no variable"},
      {R"(["expect", 1, "two words"])", "/0/2: an outcome is a number or one word"}};
  for (const auto& [steps, complaint] : cases) {
    expectRefused(withMain(steps), std::string("f: at /main") + complaint);
  }
}

TEST(ScenarioFile, ABadSettingIsRefusedWithItsPlaceAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("mian": [])", "at /mian: unknown key"},
      {R"("MAIN": [])", R"(the key "MAIN" appears twice)"},
      {R"("pool": {"parallelism": 0})", "at /pool/parallelism: expected a number from 1 to 64"},
      {R"("pool": {"factory": []})", "at /pool/factory: expected at least one outcome"},
      {R"("pool": {"factory": [null]})", "at /pool/factory/0: expected one of these strings"},
      {R"("initialCapacity": 12)", "at /initialCapacity: expected a power of two"},
      {R"("maximumCapacity": 16)", "at /maximumCapacity: expected a number from 8192"},
      {R"("tasks": {"a": {}})", R"(at /tasks/a: the key "body" is missing)"},
      {R"("tasks": {"a": {"onCompletion": []}})", "at /tasks/a/onCompletion: only a completer"},
      {R"("tasks": {"a": {"parameters": ["n", "N"]}})", "at /tasks/a/parameters/1: the parameter"}};
  for (const auto& [setting, complaint] : cases) {
    expectRefused(std::string(R"({"version": 1, "main": [], )") + setting + "}",
                  std::string("f: ") + complaint);
  }
  expectRefused("[]", "f: at the top level: expected an object");
  expectRefused(R"({"version": 3})", "f: at /version: this program reads versions 1 to 2 only");
  expectRefused("{\n  \"version\" 1}", "f: parse error at line 2, column 13");
}

TEST(ScenarioFile, InputPastALimitIsRefused) {
  expectRefused(std::string(kMaxFileBytes, '['), "f: nested more than 32 deep");
  expectRefused(std::string(kMaxFileBytes + 1, ' '), "f: larger than 1048576 bytes");
  EXPECT_EQ(complaintOf([] { load("/dev/zero"); }), "/dev/zero: larger than 1048576 bytes");
}

TEST(ScenarioFile, AnUnreadableFileIsRefusedWithTheCause) {
  EXPECT_EQ(complaintOf([] { load("absent.json"); }), "absent.json: No such file or directory");
  EXPECT_EQ(complaintOf([] { load(kRoot); }), kRoot + ": Is a directory");
}

TEST(ScenarioFile, LineEndsByteOrderMarkAndLetterCaseMakeNoDifference) {
  const Scenario clean = parse(R"({"version": 1, "clock": "eager", "tasks": {"a": ["self"]},
    "main": [["let", "x", "a"], ["common.execute", "x"], ["sleep", "5ms"]]})");
  EXPECT_TRUE(clean == parse("\xEF\xBB\xBF\r\n\r\n"
                             R"({"Version": 1, "CLOCK": "Eager", "Tasks": {"a": ["Self"]},)"
                             "\r\n"
                             R"("Main": [["LET", "x", "A"], ["Common.Execute", "X"],
                                ["Sleep", "5MS"]]})"));
}

TEST(ScenarioFile, AnOutcomeHoldsFromItsJdkOn) {
  const auto expectation = [](const std::string& outcomes) {
    return parse(R"({"version": 2, "main": [["expect", 0, )" + outcomes + "]]}").main[0];
  };
  EXPECT_TRUE(expectation(R"({"7": 1, "8": "Timeout"})") == expectation(R"(1, "Timeout")"));
  EXPECT_TRUE(expectation(R"({"8": 2})") == expectation("2, 2"));
  const Expr later = expectation(R"({"21": "Timeout", "7": 1, "11": -3})");
  EXPECT_EQ(later.arguments.back().number, 1);
  EXPECT_EQ(later.laterOutcomes, (std::map<int, std::string>{{11, "-3"}, {21, "Timeout"}}));
}

TEST(ScenarioFile, OnlyWhatSpeaksOfLaterJdksNeedsAndGetsVersion2) {
  for (const std::string keys : {R"("pool": {"keepAlive": "200ms"}, "main": []})",
                                 R"("pool": {"maximumPoolSize": 2}, "main": []})",
                                 R"("main": [["expect", 0, {"8": 0, "17": 1}]]})"}) {
    const Scenario scenario = parse(R"({"version": 2, )" + keys);
    EXPECT_NE(write(scenario).find(R"("version":2)"), std::string::npos) << keys;
    EXPECT_TRUE(parse(write(scenario)) == scenario) << keys;
    expectRefused(R"({"version": 1, )" + keys, "f: at /version: keepAlive, maximumPoolSize and");
  }
  EXPECT_NE(
      write(parse(R"({"version": 2, "main": [["expect", 0, {"7": 0}]]})")).find(R"("version":1)"),
      std::string::npos);
}

TEST(ScenarioFile, AMistakeAboutLaterJdksIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("pool": {"keepAlive": "0s"}, "main": [])",
       "/pool/keepAlive: expected a duration of more"},
      {R"("pool": {"keepAlive": 5}, "main": [])",
       "/pool/keepAlive: expected a duration of at most"},
      {R"("pool": {"maximumPoolSize": 1}, "main": [])",
       "/pool/maximumPoolSize: expected a number from 2"},
      {R"("main": [["expect", 0, {}]])", "/main/0/2: expected an outcome for at least one JDK"},
      {R"("main": [["expect", 0, {"6": 1}]])", "/main/0/2/6: expected the number of a JDK"},
      {R"("main": [["expect", 0, {"017": 1}]])", "/main/0/2/017: expected the number of a JDK"},
      {R"("main": [["expect", 0, {"17": "a b"}]])", "/main/0/2/17: an outcome is a number or"}};
  for (const auto& [keys, complaint] : cases) {
    expectRefused(std::string(R"({"version": 2, )") + keys + "}",
                  std::string("f: at ") + complaint);
  }
}

TEST(ScenarioFile, ApiThatJdk7LacksIsNoticed) {
  const auto runsOnJdk7 = [](const std::string& step) {
    return parse(R"({"version": 1, "tasks": {"a": []}, "main": [)" + step + "]}")
        .runsOn(Variant::jdk7);
  };
  EXPECT_TRUE(runsOnJdk7(R"(["pool.invoke", "a"])"));
  EXPECT_FALSE(runsOnJdk7(R"(["common.invoke", "a"])"));
  EXPECT_FALSE(runsOnJdk7(R"(["try", ["quietlyComplete", "a"]])"));
  EXPECT_FALSE(parse(withMain("")).runsOn(Variant::jdk7));
}

TEST(ScenarioFile, EveryNamedScenarioSurvivesWritingAndReading) {
  int files = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(kRoot + "/explorer/catalogue")) {
    if (entry.path().extension() != ".json" || entry.path().stem() == "index") continue;
    const Scenario named = load(entry.path());
    EXPECT_TRUE(parse(write(named)) == named) << entry.path();
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST(ScenarioFile, TheManualMentionsEveryOperation) {
  std::ostringstream manual;
  manual << std::ifstream(kRoot + "/docs/tools/scenarios.md").rdbuf();
  const std::string text = manual.str();
  for (const Operation& each : operations()) {
    const std::string name = each.op == Op::bitOr ? "`\\|" : std::string("`").append(each.name);
    EXPECT_TRUE(text.find(name + "`") != std::string::npos ||
                text.find(name + " ") != std::string::npos)
        << name;
  }
}

TEST(ScenarioGenerator, WritesValidScenariosForTheVariantThatWasAskedFor) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Variant variant = seed % 2 == 0 ? Variant::jdk7 : Variant::jdk8;
    const int version = seed % 5 == 0 ? 1 : kGeneratorVersion;
    const Scenario generated =
        generate(seed, {.variant = variant, .wellBehaved = seed % 3 == 0, .version = version});
    EXPECT_TRUE(generated.runsOn(variant)) << "seed " << seed;
    EXPECT_TRUE(parse(write(generated)) == generated) << "seed " << seed;
  }
}

TEST(ScenarioGenerator, LeavesOutThePortsOwnApiForLockstep) {
  int withSome = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    withSome += generate(seed, {.version = 2}).portOnlyOperation() ? 1 : 0;
    EXPECT_EQ(generate(seed, {.version = 2, .forLockstep = true}).portOnlyOperation(),
              std::nullopt);
  }
  EXPECT_GT(withSome, 0);
}

TEST(ScenarioGenerator, RefusesAnUnknownVersion) {
  EXPECT_THROW(generate(1, {.version = 0}), std::invalid_argument);
  EXPECT_THROW(generate(1, {.version = kGeneratorVersion + 1}), std::invalid_argument);
}

TEST(ScenarioGenerator, TheSeedDecidesTheScenario) {
  EXPECT_TRUE(generate(1) == generate(1));
  EXPECT_FALSE(generate(1).main == generate(2).main);
}

}  // namespace
}  // namespace forkjoin::scenario
