// fjlab cite: arguments and output.

#include "cite/cite.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "cite/java_sources.hpp"
#include "cite/query.hpp"
#include "cli/commands.hpp"

namespace fjlab {
namespace {

using cite::textAt;

struct CiteArguments {
  std::vector<std::string> words;
  std::optional<std::vector<std::string>> javaPaths;  // if there is a --java
  cite::View view;
  bool list = false;
  bool brief = false;
  bool json = false;
};

// The first word may be a design, or "both". So may a namespace. A pasted frame may have become
// several words.
struct CiteRequest {
  explicit CiteRequest(std::vector<std::string> words) {
    const std::string first = words.empty() ? "" : cite::lowerCase(words.front());
    const std::vector<std::string> variants = cite::sourceMap()["variants"];
    both = first == "both";
    if (std::find(variants.begin(), variants.end(), first) != variants.end()) {
      variant = first;
    } else if (words.size() > 1 && first.starts_with("jdk")) {
      throw std::invalid_argument(fmt::format("'{}' cannot be cited; choose from: {} both",
                                              words.front(), fmt::join(variants, " ")));
    }
    if (both || !variant.empty()) words.erase(words.begin());
    text = fmt::format("{}", fmt::join(words, " "));

    const auto isInText = [&](const std::string& design) {
      return cite::lowerCase(text).find(design + "::") != std::string::npos;
    };
    if (variant.empty() && !both && std::ranges::count_if(variants, isInText) == 1) {
      variant = *std::ranges::find_if(variants, isInText);
    }
  }

  std::string variant;
  bool both = false;
  std::string text;
};

// A design's members, or else what needs no design.
void listEntries(const CiteRequest& request, bool asJson) {
  if (!request.text.empty()) throw std::invalid_argument("--list excludes a name");
  const bool ofDesign = !request.variant.empty();
  const auto kinds = ofDesign ? std::array{"method", "field", "constant"}
                              : std::array{"topic", "fault", "invariant"};
  Json lists = ofDesign ? Json{{"variant", request.variant}} : Json::object();
  for (const std::string kind : kinds) {
    for (const Json& entry : cite::sourceMap()["entries"]) {
      if (entry["kind"] != kind || !cite::belongsTo(entry, request.variant)) continue;
      const std::string name = textAt(entry, "name");
      if (asJson) {
        lists[kind + 's'].push_back(entry);
      } else if (ofDesign) {
        print(fmt::format("{}{}{}\n", name, kind == "method" ? "" : " (" + kind + ')',
                          entry["source"].empty() ? " (not ported)" : ""));
      } else {
        print(fmt::format("{:<26} {}\n", name, entry.value("title", textAt(entry, "summary"))));
      }
    }
  }
  if (asJson) printJson(lists);
}

// A path may follow --java, and so may what is to be cited. CLI11 takes either for a word.
void takeJavaPaths(const CLI::App& command, CiteArguments& arguments) {
  const CLI::Option* const java = command.get_option("--java");
  if (java->count() == 0) return;
  std::vector<std::string>& paths = arguments.javaPaths.emplace(java->results());
  std::erase(paths, "true");  // what is left was given as --java=PATH

  const auto isPath = [](const std::string& word) {
    std::error_code ignored;
    return word.find('/') != std::string::npos || word.ends_with(".zip") ||
           (std::filesystem::is_directory(word, ignored) && !CiteRequest({word}).text.empty());
  };
  std::vector<std::string> words;
  auto word = arguments.words.begin();
  const CLI::Option* before = nullptr;
  for (const CLI::Option* const option : command.parse_order()) {
    if (option->get_positional() && word != arguments.words.end()) {
      (before == java && isPath(*word) ? paths : words).push_back(*word);
      ++word;
    }
    before = option;
  }
  arguments.words = words;
}

// 0 if the output goes elsewhere, and COLUMNS does not say.
std::size_t terminalWidth() {
  const char* const variable = std::getenv("COLUMNS");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view given = variable == nullptr ? "" : variable;
  std::size_t width = 0;
  std::from_chars(given.data(), given.data() + given.size(), width);
  winsize terminal{};
  return width == 0 && ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 ? terminal.ws_col : width;
}

std::string textOfCitations(const Json& citations, const cite::View& view, bool asPairs) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < citations.size(); ++i) {
    const bool mayPair = asPairs && i + 1 < citations.size();
    const std::string pair = mayPair ? cite::toColumns(citations[i], citations[i + 1], view) : "";
    if (!pair.empty()) {
      texts.push_back(pair);
      ++i;
    } else {
      texts.push_back(
          (view.reader.empty() ? cite::toMarkdown : cite::toComment)(citations[i], view));
    }
  }
  return fmt::format("{}", fmt::join(texts, "\n"));
}

void runCite(const CiteArguments& arguments) {
  const CiteRequest request(arguments.words);
  if (arguments.list) return listEntries(request, arguments.json);

  cite::JavaSources sources(arguments.javaPaths.value_or(std::vector<std::string>()));
  cite::View view = arguments.view;
  view.variant = request.variant;
  view.hasScenarios = view.isFull || arguments.json;
  view.java = arguments.javaPaths ? &sources : nullptr;
  view.width = terminalWidth();
  if (view.reader == "cpp" && !view.jdk.empty()) {
    throw std::invalid_argument("--jdk excludes --for cpp, since the port has no later design");
  }

  const cite::Entries found =
      (view.reader.empty() ? cite::lookUp : cite::lookUpTopics)(request.variant, request.text);
  const Json citations =
      cite::citationsOf(request.both ? cite::withCounterparts(found) : found, view);
  if (arguments.json) {
    printJson(Json{{"citations", citations}});
  } else if (arguments.brief) {
    std::vector<std::string> texts;
    for (const Json& citation : citations) texts.push_back(textAt(citation, "short"));
    print(fmt::format("{}\n", fmt::join(texts, " ")));
  } else {
    print(textOfCitations(citations, view, request.both));
  }
}

}  // namespace

void addCiteCommand(CLI::App& app) {
  const auto arguments = std::make_shared<CiteArguments>();
  cite::View& view = arguments->view;
  CLI::App& command = *app.add_subcommand(
      "cite", "Describe a method, field, rule, fault or review topic in Markdown");
  command.add_option("what", arguments->words,
                     "[jdk7|jdk8|both] and then awaitJoin, qlock, checkSum, J8-DEQUE-1, K5, "
                     "blocking-io, parallelStream, ForkJoinPool.java:2040 or a stack frame");
  auto* const full = command.add_flag(
      "--full", view.isFull, "Give the whole method with its helpers, and list what guards it");
  auto* const java = command.add_flag("--java")->description(
      "Show the Java beside the C++. The PATH of a JDK or of its src.zip may follow; otherwise "
      "JDK7_HOME or JDK8_HOME names it");
  auto* const reader =
      command
          .add_option("--for", view.reader, "Write a topic as a comment on code in this language")
          ->transform(CLI::IsMember({"java", "cpp"}, CLI::ignore_case))
          ->excludes(full, java);
  auto* const jdk = command.add_option("--jdk", view.jdk, "Cite the source of this later JDK")
                        ->check(CLI::IsMember({"11", "17", "21", "25"}))
                        ->excludes(java);
  auto* const brief =
      command.add_flag("--short", arguments->brief, "Print one line")->excludes(full, java);
  auto* const remote =
      command.add_option("--remote", view.remote, "The repository that permalinks point to")
          ->type_name("URL");
  command
      .add_flag("--list", arguments->list,
                "List the topics, faults and invariants, or a design's members")
      ->excludes(remote, brief, full, java, reader, jdk);
  command.add_flag("--json", arguments->json, "Print JSON instead of Markdown");
  command.callback([arguments, &command] {
    takeJavaPaths(command, *arguments);
    runCite(*arguments);
  });
}

}  // namespace fjlab
