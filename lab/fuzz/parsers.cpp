// libFuzzer's entry to the parser that FORKJOIN_PARSER names. Each must refuse its input with the
// exception that it promises, or accept it and be able to read back what it writes.

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

#include "decode/decode.hpp"
#include "diagnose/diagnosis.hpp"
#include "diagnose/input.hpp"
#include "language/exploring.hpp"
#include "language/file.hpp"
#include "search/token.hpp"

namespace {

// Runs `read`, and unless it throws `Refusal`, gives what it returns to `use`, which may not throw.
template <class Refusal, class Read, class Use>
void ifAccepted(Read read, Use use) {
  decltype(read()) accepted;
  try {
    accepted = read();
  } catch (const Refusal&) {
    return;
  }
  use(accepted);
}

void requireSame(const std::string& first, const std::string& second) {
  if (first != second) throw std::logic_error("wrote " + first + ", and then " + second);
}

void fuzzScenario(const std::string& text) {
  namespace scenario = forkjoin::scenario;
  ifAccepted<scenario::FormatError>(
      [&] { return scenario::write(scenario::parse(text)); },
      [](const std::string& json) { requireSame(json, scenario::write(scenario::parse(json))); });
}

void fuzzToken(const std::string& text) {
  const auto respell = [](const std::string& spelling) {
    forkjoin::scenario::ScenarioToken token = forkjoin::scenario::ScenarioToken::parse(spelling);
    token.schedule = toToken(forkjoin::sim::fromToken(token.schedule));
    return token.toString();
  };
  ifAccepted<std::invalid_argument>(
      [&] { return respell(text); },
      [&](const std::string& token) { requireSame(token, respell(token)); });
}

void fuzzNumber(const std::string& text) {
  for (const auto* const design : forkjoin::sim::designs()) {
    for (const forkjoin::about::Word& word : design->words) {
      if (word.explain == nullptr) continue;
      const auto decode = [&](const std::string& number) {
        return fjlab::decode(*design, word.field, number, 4);
      };
      ifAccepted<std::invalid_argument>([&] { return decode(text); },
                                        [&](const fjlab::DecodedWord& decoded) {
                                          requireSame(decoded.hex, decode(decoded.hex).hex);
                                          fjlab::formatDecoded(design->name, decoded);
                                        });
    }
  }
}

void fuzzDump(const std::string& text) {
  namespace diagnose = fjlab::diagnose;
  static const int file = fileno(std::tmpfile());
  if (ftruncate(file, 0) != 0 || pwrite(file, text.data(), text.size(), 0) < 0) std::abort();
  ifAccepted<std::invalid_argument>(
      [] { return diagnose::readPools(diagnose::readInput("/dev/fd/" + std::to_string(file))); },
      [](const auto& pools) { toMarkdown(diagnose::diagnose(pools, {})); });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::map<std::string, void (*)(const std::string&)> kParsers = {
      {"scenario", fuzzScenario}, {"token", fuzzToken}, {"number", fuzzNumber}, {"dump", fuzzDump}};
  static const char* const kName = std::getenv("FORKJOIN_PARSER");
  kParsers.at(kName == nullptr ? "" : kName)(std::string(data, data + size));
  return 0;
}
