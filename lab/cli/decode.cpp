// fjlab decode: arguments and JSON.

#include "decode/decode.hpp"

#include <set>

#include "cli/commands.hpp"
#include "designs.hpp"

namespace fjlab {
namespace {

struct DecodeOptions {
  std::string variant;
  std::string word;
  std::string value;
  std::optional<int> parallelism;
  bool json = false;
};

Json toJson(const std::string& variant, const DecodedWord& word) {
  Json fields = Json::object();
  for (const DecodedField& field : word.fields) {
    fields[field.name] = {{"bits", field.bits}, {"value", field.value}, {"meaning", field.meaning}};
  }
  // The decimal is text, since many JSON readers round a 64-bit number.
  return {{"variant", variant}, {"word", word.name},
          {"hex", word.hex},    {"decimal", std::to_string(word.decimal)},
          {"fields", fields},   {"warnings", word.warnings}};
}

}  // namespace

void addDecodeCommand(CLI::App& app) {
  constexpr int kMaximumParallelism = 0x7fff;
  std::set<std::string> words;
  for (const auto* const design : forkjoin::sim::designs()) {
    for (const forkjoin::about::Word& word : design->words) {
      if (word.explain != nullptr) words.emplace(word.field);
    }
  }

  const auto options = std::make_shared<DecodeOptions>();
  CLI::App& command = *app.add_subcommand("decode", "Explain a packed word, field by field");
  command.add_option("variant", options->variant, "The design that the word comes from")
      ->transform(designName())
      ->required();
  command.add_option("word", options->word, "The field's name in Java")
      ->transform(CLI::IsMember(words, CLI::ignore_case))
      ->required();
  command
      .add_option("value", options->value,
                  "In decimal, hex or binary, as Java or a debugger prints it")
      ->required();
  command
      .add_option("--parallelism", options->parallelism,
                  "The pool's parallelism, which turns ctl's fields into counts of workers")
      ->transform(wholeNumber(0, kMaximumParallelism));
  command.add_flag("--json", options->json, "Print JSON instead of text");
  command.callback([options] {
    const DecodedWord word = decode(*forkjoin::sim::findDesign(options->variant), options->word,
                                    options->value, options->parallelism);
    for (const std::string& note : word.notes) tell(note);
    print(options->json ? toJson(options->variant, word).dump(2) + '\n'
                        : formatDecoded(options->variant, word));
  });
}

}  // namespace fjlab
