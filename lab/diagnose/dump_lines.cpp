#include "diagnose/dump_lines.hpp"

#include <utility>

#include "diagnose/text.hpp"

namespace fjlab::diagnose {
namespace {

using Kind = StackLine::Kind;

constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

bool isDigit(char each) { return each >= '0' && each <= '9'; }

std::string_view before(std::string_view line, std::string_view part) {
  return line.substr(0, static_cast<std::size_t>(part.data() - line.data()));
}

// A module stands before the source in a dump, and before the type in a ThreadInfo.
std::optional<StackLine> frameOf(std::string_view line, std::string_view name,
                                 std::string_view source) {
  const std::size_t dot = name.rfind('.');
  if (dot == kNowhere || name.find_first_of(":\"") != kNowhere) return std::nullopt;
  std::string_view type = name.substr(0, dot);
  const std::size_t lambda = type.find("$$Lambda");
  type.remove_prefix(type.substr(0, lambda).find_last_of('/') + 1);
  // OpenJ9 writes a package with slashes, and its states and locks are not read.
  if (startsWithOneOf(name, {"java/", "jdk/", "sun/"})) return std::nullopt;
  const Frame frame{type, name.substr(dot + 1), afterLast(source, "/")};
  return StackLine{Kind::frame, before(line, name), {}, frame};
}

// at TYPE.METHOD(SOURCE)
std::optional<StackLine> readMarkedFrame(std::string_view line) {
  for (auto rest = after(line, "at "); !rest.empty(); rest = after(rest, "at ")) {
    const std::string_view name = upTo(rest, " (");
    rest.remove_prefix(name.size());
    if (!contains(name, ".") || !take(rest, "(")) continue;
    const std::size_t close = rest.find(')');
    return close == kNowhere ? std::nullopt : frameOf(line, name, rest.substr(0, close));
  }
  return std::nullopt;
}

// TYPE.METHOD(SOURCE) at the line's end, or TYPE.METHOD(PARAMETERS) @bci=0, line=12
std::optional<StackLine> readBareFrame(std::string_view line) {
  const std::size_t agent = line.find(") @bci=");
  const std::size_t close = agent == kNowhere ? line.find_last_not_of(" \t") : agent;
  if (close == kNowhere || line[close] != ')') return std::nullopt;
  const std::size_t open = line.rfind('(', close);
  if (open == kNowhere) return std::nullopt;
  std::string_view source = line.substr(open + 1, close - open - 1);
  if (agent != kNowhere) {
    source = upTo(after(line.substr(agent), ", "), ", ");
    if (source.empty()) source = kNative;
  } else if (!contains(source, ":") && !source.ends_with(kNative) &&
             !source.ends_with("Unknown Source") && !source.ends_with(".java")) {
    return std::nullopt;
  }
  return frameOf(line, afterLast(line.substr(0, open), " \t"), source);
}

std::optional<StackLine> readRemark(std::string_view line) {
  constexpr std::string_view kState = "java.lang.Thread.State: ";
  if (const std::size_t at = line.find(kState); at != kNowhere) {
    return StackLine{Kind::status, line.substr(0, at), line.substr(at + kState.size())};
  }
  constexpr std::pair<std::string_view, Kind> kWords[] = {
      {"waiting on the Class initialization monitor for ", Kind::awaitsClass},
      {"waiting to lock ", Kind::entersMonitor},
      {"waiting to re-lock in wait() ", Kind::waits},
      {"blocked on ", Kind::entersMonitor},
      {"parking to wait for ", Kind::parks},
      {"waiting on ", Kind::waits},
      {"locked ", Kind::holds},
      {"Locked ", Kind::holds}};
  for (auto rest = after(line, "- "); !rest.empty(); rest = after(rest, "- ")) {
    take(rest, " ");
    const std::string_view prefix = before(line, rest);
    for (const auto& [words, kind] : kWords) {
      if (take(rest, words)) return StackLine{kind, prefix, rest};
    }
    // The list of a thread's own synchronizers has no verb.
    const bool isListed =
        rest.starts_with("<0x") ||
        (rest.starts_with("java.util.concurrent.locks.") && contains(upTo(rest, " "), "@"));
    if (isListed) return StackLine{Kind::holds, prefix, rest};
  }
  return std::nullopt;
}

// A name may hold quotes too, so it is the last one that the JVM's own words follow.
std::size_t closingQuote(std::string_view text) {
  std::size_t found = text.find('"');
  for (std::size_t at = found; at != kNowhere; at = text.find("\" ", at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    const bool isNumbered = rest.size() > 2 && rest.starts_with(" #") && isDigit(rest[2]);
    if (isNumbered || startsWithOneOf(rest, {" daemon ", " prio=", " os_prio=", " tid=", " Id="}))
      found = at;
  }
  return found;
}

// The quotes are a name's if they begin the line, or if a thread's number or state follows them.
std::optional<Heading> readQuotedHeading(std::string_view line, std::string_view prefix) {
  std::string_view text = line;
  for (auto quotes = std::ranges::count(prefix, '"'); quotes > 0 && contains(text, "\""); --quotes)
    text = after(text, "\"");
  const std::string_view lead = upTo(text, "\"");
  const std::string_view quoted = after(text, "\"");
  const std::size_t close = closingQuote(quoted);
  if (close == kNowhere) return std::nullopt;
  Heading heading{quoted.substr(0, close), quoted.substr(close + 1), {}, true};
  // A logger that writes JSON has escaped both quotes.
  if (lead.ends_with('\\') && heading.name.ends_with('\\')) heading.name.remove_suffix(1);

  const std::string_view start = upTo(withoutPrefix(line, prefix), "\"");
  if (start.find_first_not_of("#0123456789 \\*`") == kNowhere) {
    heading.id = idIn(start);
    return heading;
  }
  const bool isDescribed = contains(heading.rest, "prio=") || contains(heading.rest, "tid=") ||
                           contains(heading.rest, "Thread t@") ||
                           statusIn(heading.rest) != Status::unknown;
  return isDescribed && heading.rest.starts_with(' ') ? std::optional(heading) : std::nullopt;
}

// "Thread: NAME", "Thread[NAME,5,main]", "Thread 12 (NAME):", or a worker's default name.
std::optional<Heading> readLabelledHeading(std::string_view text) {
  if (const std::string_view word = upTo(text, " \t:,"); isDefaultName(word)) {
    return Heading{word, text.substr(word.size())};
  }
  take(text, "Current ");
  if (!take(text, "Thread")) return std::nullopt;
  std::string_view id;
  if (text.size() > 1 && text[0] == ' ' && isDigit(text[1])) {
    id = upTo(text.substr(1), " :");
    // `jstack -F` has no names, and its states are the JVM's inner ones.
    if (contains(text, "(state = ")) return Heading{kUnnamed, {}, id};
    text = after(text, "(");
  } else if (!take(text, ": ") && !take(text, "[")) {
    return std::nullopt;
  } else if (text.starts_with('#')) {
    id = idIn(text);
    text = after(text, ",");
  }
  const std::string_view name = upTo(text, contains(text, "-worker-") ? " ,)]" : ",)]");
  return Heading{name, text.substr(name.size()), id};
}

}  // namespace

std::optional<StackLine> readStackLine(std::string_view line) {
  if (std::optional<StackLine> frame = readMarkedFrame(line)) return frame;
  if (std::optional<StackLine> remark = readRemark(line)) return remark;
  return readBareFrame(line);
}

std::optional<Heading> readHeading(std::string_view line, std::string_view prefix) {
  // A heading may go on to name another thread.
  const std::string_view own = line.substr(0, line.find("owned by "));
  std::optional<Heading> heading = readQuotedHeading(own, prefix);
  if (!heading) heading = readLabelledHeading(withoutPrefix(own, prefix));
  return heading;
}

// Only its digits, such as the time, change from line to line.
std::string_view withoutPrefix(std::string_view line, std::string_view prefix) {
  if (prefix.ends_with("at ")) prefix.remove_suffix(3);
  const auto isAlike = [](char one, char other) {
    return one == other || (isDigit(one) && isDigit(other));
  };
  line = {std::ranges::mismatch(line, prefix, isAlike).in1, line.end()};
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

bool namesThrowable(std::string_view text) {
  for (const std::string_view mark :
       {"Exception in thread ", "Caused by: ", "Suppressed: ", "Exception: ", "Error: "}) {
    if (contains(text, mark)) return true;
  }
  text = upTo(text, "\\");  // a log of JSON lines spells the line's end
  const std::string_view type = afterLast(upTo(text, ":"), " ");
  const std::string_view name = afterLast(type, ".");
  const bool isType = type.size() > name.size() && !name.empty() && name[0] >= 'A' &&
                      name[0] <= 'Z' && type.find_first_of("-@(") == kNowhere;
  return (isType && text.starts_with(type)) || text.ends_with("Exception") ||
         text.ends_with("Error");
}

bool marksGap(std::string_view text) {
  const std::size_t dots = std::min(text.find("..."), text.find("…"));
  return dots != kNowhere && (dots == 0 || contains(" \t[(<", text.substr(dots - 1, 1)) ||
                              text.substr(0, dots).ends_with("\\t"));
}

std::string_view idIn(std::string_view text) {
  for (const std::string_view mark : {"Id=", " id=", " t@", "PID: ", "#", "tid="}) {
    std::string_view number = after(text, mark);
    const bool isHex = take(number, "0x");
    number = number.substr(0, number.find_first_not_of(isHex ? kHexDigits : kDigits));
    if (!number.empty()) return number;
  }
  return {};
}

// The first word, which is "<0x7f12>", "<7f12>" or "Type@7f12".
std::string_view addressIn(std::string_view text) {
  take(text, " ");
  text = upTo(text, " ");
  if (contains(text, "@")) {
    text = afterLast(text, "@");
  } else if (contains(text, "0x")) {
    text = after(text, "0x");
  } else if (!take(text, "<")) {
    return {};
  }
  const std::size_t end = text.find_first_not_of(kHexDigits);
  if (end != kNowhere && text.substr(end).starts_with("..")) return {};  // someone has cut it
  text = text.substr(0, end);
  return text.substr(std::min(text.find_first_not_of('0'), text.size()));
}

Status statusIn(std::string_view text) {
  if (contains(text, "TIMED_WAITING")) return Status::timed;
  if (contains(text, "WAITING")) return Status::waiting;
  if (contains(text, "BLOCKED") || contains(text, "waiting for monitor entry"))
    return Status::blocked;
  return contains(text, "RUNNABLE") ? Status::runnable : Status::unknown;
}

// Up to JDK 8 the banner has HotSpot's own version: "(25.472-b08 mixed mode)" is 8u472.
std::optional<int> javaOf(std::string_view banner) {
  constexpr std::int64_t kHotSpotOfJava8 = 25;
  std::string_view version = upTo(after(banner, "VM ("), " )");
  std::int64_t major = 0;
  std::int64_t update = 0;
  if (!take(version, major) || major < 9 || major > 99) return std::nullopt;
  if (take(version, ".") && take(version, update) && version.starts_with("-b")) {
    return major < kHotSpotOfJava8 ? 7 : 8;
  }
  return static_cast<int>(major);
}

}  // namespace fjlab::diagnose
