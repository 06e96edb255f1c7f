#include <forkjoin/sim/step.hpp>

#include <cstddef>

namespace forkjoin::sim {

const char* toString(Op op) {
  static constexpr std::array kNames = {
      "ld",     "st",   "ldv",    "stv",     "str",     "cas",  "xchg", "add",   "lock",  "unlock",
      "notify", "wait", "wake",   "start",   "begin",   "end",  "join", "await", "yield", "park",
      "unpark", "intr", "isintr", "clrintr", "blocked", "time", "rand", "note"};
  static_assert(kNames.size() == static_cast<std::size_t>(Op::note) + 1);
  return kNames[static_cast<std::size_t>(op)];
}

std::string toString(Name name) {
  return name.isNull() ? "null" : static_cast<char>(name.kind) + std::to_string(name.number);
}

void appendTo(std::string& line, const Step& step) {
  line += toString(Name{Kind::thread, step.thread});
  (line += ' ') += toString(step.op);
  if (!step.object.isNull()) (line += ' ') += toString(step.object);
  if (step.field != nullptr) (line += '.') += step.field;
  if (step.index >= 0) ((line += '[') += std::to_string(step.index)) += ']';
  if (step.kind != nullptr) (line += ' ') += step.kind;
  for (const Value& value : step.values) {
    if (value.type == Value::Type::number) (line += ' ') += std::to_string(value.number);
    if (value.type == Value::Type::object) (line += ' ') += toString(value.object);
  }
  if (step.result != nullptr) (line += ' ') += step.result;
  if (!step.text.empty()) (line += ' ') += step.text;
}

std::string toString(const Step& step) {
  std::string line;
  appendTo(line, step);
  return line;
}

std::string toString(const SourceLine& source) {
  // This file was compiled from the same tree.
  constexpr std::string_view kThisFile = __FILE__;
  constexpr std::string_view kRoot = kThisFile.substr(0, kThisFile.rfind("explorer/sim/"));
  std::string_view file = source.file;
  if (file.empty()) return "";
  if (file.starts_with(kRoot)) file.remove_prefix(kRoot.size());
  return std::string(file).append(":").append(std::to_string(source.line));
}

}  // namespace forkjoin::sim
