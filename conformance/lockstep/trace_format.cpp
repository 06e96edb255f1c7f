#include "trace_format.hpp"

#include <sstream>
#include <stdexcept>

#include "language/file.hpp"

namespace lockstep {
namespace {

bool nextLine(std::istream& in, std::string& line) {
  while (std::getline(in, line)) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) return true;
  }
  return false;
}

}  // namespace

std::optional<Trace> readTrace(std::istream& in) {
  std::string line;
  if (!nextLine(in, line)) return std::nullopt;
  Trace trace;
  const std::string magic = std::string(kTraceMagic).append(" ");
  if (line.starts_with(magic)) {
    std::istringstream(line.substr(magic.size())) >> trace.variant >> trace.seed;
  }
  if (trace.variant != "jdk7" && trace.variant != "jdk8") {
    throw std::runtime_error("expected a line that starts with \"" + magic + "jdk7\" or jdk8");
  }

  if (nextLine(in, line)) trace.scenario = forkjoin::scenario::parse(line);
  while (nextLine(in, line)) {
    if (line == "done" || line == "blocked" || line == "limit") {
      trace.ending = line;
      return trace;
    }
    const std::size_t tab = line.find('\t');
    trace.steps.push_back(
        {line.substr(0, tab), tab == std::string::npos ? "" : line.substr(tab + 1)});
  }
  throw std::runtime_error("the trace of seed " + trace.seed + " is cut short");
}

}  // namespace lockstep
