// A diagnosis as Markdown that also reads well in a terminal.
#include <fmt/format.h>

#include <algorithm>

#include "diagnose/diagnosis.hpp"
#include "diagnose/quoting.hpp"

namespace fjlab::diagnose {
namespace {

constexpr std::size_t kMostGroups = 12;

std::string lineOf(const Group& group) {
  return fmt::format("- {} {}{}: {}{}\n", group.threads.size(), nameOf(group.state),
                     placeOf(group.call, group.from), code(group.threads.front()),
                     group.threads.size() > 1 ? ", ..." : "");
}

std::string sectionOf(const Diagnosis& diagnosis) {
  std::string text = "## " + code(diagnosis.name);
  if (diagnosis.java) text += fmt::format(" (JDK {})", *diagnosis.java);
  text += "\n\n" + diagnosis.summary;
  if (diagnosis.observations > 1) {
    text += fmt::format(" Seen {} times; {} between the last two.", diagnosis.observations,
                        !diagnosis.moved   ? "it may have moved"
                        : *diagnosis.moved ? "it moved"
                                           : "nothing was seen to move");
  }
  text += diagnosis.groups.empty() ? "\n" : "\n\n";
  const std::size_t shown = std::min(diagnosis.groups.size(), kMostGroups);
  for (std::size_t index = 0; index < shown; ++index) text += lineOf(diagnosis.groups[index]);
  if (shown < diagnosis.groups.size()) {
    text += fmt::format("- {} more places, which --json lists\n", diagnosis.groups.size() - shown);
  }
  for (const Finding& finding : diagnosis.findings) {
    text += fmt::format("\n**{}** ({}). {}\n\n{} See `fjlab cite {}`.\n", finding.id,
                        nameOf(finding.confidence), finding.text, finding.advice, finding.cite);
  }
  if (diagnosis.findings.empty()) {
    text += diagnosis.scope.empty()
                ? "\nNo verdict.\n"
                : fmt::format("\nNo finding. This covers {}.\n", diagnosis.scope);
  }
  for (const std::string& note : diagnosis.notes) text += "\nNote: " + note + '\n';
  return text;
}

}  // namespace

std::string toMarkdown(const Report& report) {
  std::string text;
  for (const Diagnosis& pool : report.pools)
    text.append(text.empty() ? "" : "\n").append(sectionOf(pool));
  if (report.omittedPools > 0) {
    text += fmt::format("\n{} more pools are left out. A program should share a few pools.\n",
                        report.omittedPools);
  }
  return text;
}

}  // namespace fjlab::diagnose
