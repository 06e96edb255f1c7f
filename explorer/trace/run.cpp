#include "run.hpp"

#include "printable.hpp"

#include <algorithm>
#include <array>

namespace forkjoin::tracing {
namespace {

// `printable` keeps it out of users' text.
constexpr char kMentionMark = '\x01';

}  // namespace

const char* toString(Activity activity) {
  static constexpr std::array kNames = {"absent", "running", "scanning",   "helping",
                                        "parked", "blocked", "terminating"};
  return kNames.at(static_cast<std::size_t>(activity));
}

const char* toString(EventKind kind) {
  static constexpr std::array kNames = {
      "submit", "fork",   "take",   "pop",     "dig",        "steal",  "remove",   "complete",
      "join",   "start",  "spare",  "refused", "compensate", "denied", "lockWait", "signal",
      "idle",   "park",   "block",  "wake",    "retire",     "end",    "shutdown", "grow",
      "leave",  "notify", "access", "clock",   "note"};
  static_assert(kNames.size() == static_cast<std::size_t>(EventKind::note) + 1);
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string mention(sim::Name object) { return kMentionMark + toString(object) + kMentionMark; }

const char* outcomeOf(const about::Description& design, std::int64_t status) {
  const std::uint64_t bits = static_cast<std::uint64_t>(status) & design.outcome.bits;
  if (bits == design.normal.bits) return "completed";
  if (bits == design.cancelled.bits) return "cancelled";
  return bits == design.exceptional.bits ? "failed" : nullptr;
}

sim::Value valueAfter(const sim::Step& step) {
  if (step.op == sim::Op::cas) return step.values[1];
  sim::Value value = step.values[0];
  if (step.op == sim::Op::add) {
    value.number = static_cast<std::int64_t>(static_cast<std::uint64_t>(value.number) +
                                             static_cast<std::uint64_t>(step.values[1].number));
  }
  return value;
}

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const auto character = unicode::firstOf(text);
    const std::size_t length = character && character->isPrintable() ? character->length : 0;
    clean += length == 0 ? "\uFFFD" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return clean;
}

const Access& Run::at(int step) const {
  return keepsSteps ? accesses.at(static_cast<std::size_t>(step - 1)) : fewAccesses.at(step);
}

Access* Run::find(int step) {
  if (keepsSteps) return &accesses.at(static_cast<std::size_t>(step - 1));
  const auto kept = fewAccesses.find(step);
  return kept == fewAccesses.end() ? nullptr : &kept->second;
}

std::string Run::lineOf(int step) const {
  sim::Step whole = at(step).step;
  whole.text = at(step).note;
  return toString(whole);
}

const Site& Run::siteOf(int step) const {
  return sites.at(static_cast<std::size_t>(at(step).site));
}

std::string Run::placeOf(int step) const {
  const Site& site = siteOf(step);
  return site.file.empty() ? "" : site.file + ':' + std::to_string(site.line);
}

std::string Run::taskName(int task) const {
  std::string name = 't' + std::to_string(task);
  const auto label = labels.find(task);
  if (label == labels.end()) return name;
  return labelUses.at(label->second) == 1 ? label->second : label->second + '/' + name;
}

std::string Run::nameOf(sim::Name object) const {
  std::string plain = toString(object);
  if (object.isNull()) return plain;
  if (object.kind == sim::Kind::task) return taskName(object.number);

  std::string name;
  if (object.kind == sim::Kind::thread && lanes.contains(object.number)) {
    name = lanes.at(object.number).name;
  } else if (object.kind == sim::Kind::pool && pools.contains(object.number)) {
    name = pools.at(object.number).title;
  } else if (object.kind == sim::Kind::registry) {
    name = "registry " + plain;
  } else if (queues.contains(plain)) {
    name = queues.at(plain).name;
  } else if (otherLabels.contains(plain)) {
    name = otherLabels.at(plain);
  }
  return name.empty() ? plain : name;
}

std::string Run::spellOut(std::string_view text) const {
  std::string spelt;
  for (bool isMention = false; !text.empty(); isMention = !isMention) {
    const std::string piece(text.substr(0, text.find(kMentionMark)));
    spelt +=
        isMention ? nameOf({static_cast<sim::Kind>(piece[0]), std::stoi(piece.substr(1))}) : piece;
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return spelt;
}

std::string Run::sentence(const Event& event) const {
  const std::string subject =
      event.kind == EventKind::clock ? "the clock" : lanes.at(event.thread).name;
  return subject + ' ' + spellOut(event.text);
}

}  // namespace forkjoin::tracing
