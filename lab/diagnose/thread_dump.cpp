#include "diagnose/thread_dump.hpp"

#include <fmt/format.h>

#include <utility>

#include "diagnose/text.hpp"

namespace fjlab::diagnose {
namespace {

// In whatever form.
bool hasWorkersFrame(std::string_view line) {
  return contains(line, "ForkJoinWorkerThread.java") ||
         (contains(line, "runWorker") && contains(line, "ForkJoin"));
}

}  // namespace

void DumpReader::read(std::string_view line) {
  constexpr std::size_t kLongestHeading = 16;  // in lines
  constexpr std::size_t kLongestPrefix = 1000;
  if (line.empty()) return;
  if (const std::optional<StackLine> stackLine = diagnose::readStackLine(line)) {
    linesSinceStack_ = 0;
    prefix_ = stackLine->prefix.substr(0, kLongestPrefix);
    readWaitingLines(0);
    return readStackLine(*stackLine);
  }
  const bool isBanner = contains(line, "Full thread dump");
  const bool beginsReport = contains(line, "Java-level deadlock");
  if (!isBanner && !beginsReport && !contains(line, "JNI global ref")) {
    waiting_.push_back(line);
    // Most of a log is far from any stack, and there only a sign of a worker matters.
    const bool isFar = ++linesSinceStack_ > 2 * kLongestHeading && !isInReport_;
    if (isFar && waiting_.size() > kLongestHeading &&
        !contains(waiting_.front(), "\"ForkJoinPool") && !hasWorkersFrame(waiting_.front())) {
      waiting_.pop_front();
    }
    return readWaitingLines(kLongestHeading);
  }
  readWaitingLines(0);
  endEntry(isBanner);
  if (isBanner || dumps_.empty()) beginDump();
  Dump& dump = dumps_.back();
  if (isBanner) {
    dump.hasBanner = true;
    dump.java = javaOf(line);
  } else if (!isInReport_ && !dump.threads.empty()) {
    dump.isCutShort = false;
  }
  isInReport_ = beginsReport;
}

std::vector<Dump> DumpReader::finish() {
  readWaitingLines(0);
  endEntry(true);
  return std::move(dumps_);
}

void DumpReader::readStackLine(const StackLine& line) {
  std::optional<Entry> guess = std::exchange(guess_, {});
  const bool isFrame = line.kind == StackLine::Kind::frame;
  if (isFrame || line.kind == StackLine::Kind::status) {
    // With no heading that is known, only the stacks show where a thread begins.
    const bool hasFrames = entry_ && !entry_->stack.frames.empty();
    const bool hasEnded = hasFrames && !isInMounted_ && isOutermost(entry_->stack.frames.back());
    const bool beginsStack = !isFrame || isInnermost(line.frame);
    if (!entry_ || (hasEnded && (guess || entry_->isGuessed) && line.frame.method != "run") ||
        (hasFrames && beginsStack && !isInMounted_ && (guess || !isFrame))) {
      begin(guess.value_or(Entry{.name = kUnnamed, .isGuessed = true}));
    }
  }
  if (!entry_) return;
  if (!isFrame) return readRemark(line);
  std::vector<Frame>& frames = isInMounted_ ? entry_->stack.mounted : entry_->stack.frames;
  if (frames.empty() || !isOutermost(frames.back())) frames.push_back(line.frame);
}

void DumpReader::readRemark(const StackLine& line) {
  using enum StackLine::Kind;
  Thread& thread = entry_->thread;
  Stack& stack = entry_->stack;
  const std::string_view address = addressIn(line.rest);
  if (line.kind == status) {
    stack.status = statusIn(line.rest);
  } else if (line.kind == awaitsClass) {
    stack.awaitsClass = true;
    thread.awaitedLock = lockOfClass(upTo(line.rest, " \\\""));
  } else if (line.kind == holds) {
    if (!address.empty()) thread.heldLocks.emplace_back(address);
  } else if (line.kind != parks || stack.frames.empty() ||
             stack.frames.back().method.starts_with("park")) {
    // JDK 17 goes on printing where a worker parks after it has been woken.
    if (stack.status == Status::unknown)
      stack.status = line.kind == entersMonitor ? Status::blocked : Status::waiting;
    if (!address.empty()) thread.awaitedLock = address;
    stack.awaited = line.rest;
    if (const std::size_t at = line.rest.find("owned by "); at != kNowhere)
      readFacts(line.rest.substr(at), *entry_);
  }
}

void DumpReader::readWaitingLines(std::size_t kept) {
  for (; waiting_.size() > kept; waiting_.pop_front()) readOtherLine(waiting_.front());
}

void DumpReader::readOtherLine(std::string_view line) {
  const std::string_view text = withoutPrefix(line, prefix_);
  if (hasWorkersFrame(text)) shown_ = Sign::poolsFrames;
  if (const std::optional<Heading> heading = readHeading(line, prefix_)) {
    begin({.name = heading->name, .id = heading->id, .isQuoted = heading->isQuoted});
    const auto end = static_cast<std::size_t>(heading->rest.data() - line.data());
    if (heading->rest.data() != nullptr) readFacts(line.substr(end), *entry_);
  } else if (namesThrowable(text)) {
    begin({.name = kUnnamed, .isException = true});
  } else if (entry_ && contains(text, "Mounted virtual thread")) {
    isInMounted_ = true;
  } else if (entry_ && entry_->stack.frames.empty()) {
    readFacts(text, *entry_);
  } else if (entry_ && marksGap(text)) {
    Stack& stack = entry_->stack;
    if (!stack.gap && !isOutermost(stack.frames.back())) stack.gap = stack.frames.size();
  } else if (const std::string_view word = upTo(text, " \t"); !word.empty()) {
    const bool isLabel = word.ends_with(':') && guess_;
    if (!isLabel) guess_ = Entry{.name = word, .isGuessed = true};
    readFacts(text.substr(isLabel ? 0 : word.size()), *guess_);
  }
}

// What a heading may tell, on its first line or on those before the frames.
void DumpReader::readFacts(std::string_view text, Entry& entry) {
  const std::size_t split = std::min(text.find("owned by "), text.find("is held by "));
  if (split != kNowhere) {
    const std::string_view owner = after(text.substr(split), " by ");
    entry.owner = idIn(afterLast(upTo(owner, ","), "\""));
    if (entry.owner.empty()) entry.owner = upTo(after(owner, "\""), "\\\"");
    text = text.substr(0, split);
  }
  if (entry.id.empty() && !contains(text, "virtual thread")) entry.id = idIn(text);
  if (entry.stack.status == Status::unknown) entry.stack.status = statusIn(text);
  if (contains(text, " runnable")) entry.stack.isSaidToRun = true;
  // In older JDKs nothing else shows a wait for a class: the state is RUNNABLE.
  if (contains(text, "in Object.wait()")) entry.stack.awaitsClass = true;
  for (const std::string_view mark : {" on ", "ownable synchronizer "}) {
    const std::string_view address = addressIn(after(text, mark));
    if (!address.empty()) entry.thread.awaitedLock = address;
  }
  if (const auto time = numberIn(after(text, " cpu="))) entry.thread.processorMilliseconds = time;
  if (const auto age = numberIn(after(text, " elapsed="))) entry.thread.ageInSeconds = *age;
}

void DumpReader::begin(Entry entry) {
  endEntry(false);
  entry_ = std::move(entry);
}

void DumpReader::endEntry(bool endsTheText) {
  guess_.reset();
  isInMounted_ = false;
  if (!entry_) return;
  Entry entry = std::move(*entry_);
  entry_.reset();
  if (entry.isException) return;
  Thread& thread = entry.thread;
  const Stack& stack = entry.stack;
  if (!entry.id.empty()) isInReport_ = false;
  const auto owned = std::pair(thread.awaitedLock, entry.owner);

  // The JVM too leaves out the outer frames of a very deep stack. An excerpt ends by choice.
  const bool isWhole = !stack.frames.empty() &&
                       (isOutermost(stack.frames.back()) || stack.frames.back().method == "main");
  const bool isCut = endsTheText && !dumps_.empty() && dumps_.back().hasBanner;
  thread.isShortened = stack.gap || (!isWhole && !isCut);
  thread.name = entry.name;
  describe(thread, stack);
  if (thread.isWorker) read_ = Sign::poolsFrames;
  if (!isWhole && isDefaultName(entry.name)) thread.isWorker = true;

  // Programs print their threads' names, so a name alone is no thread.
  const bool isDescribed = stack.status != Status::unknown || !entry.id.empty();
  const bool isThread = stack.frames.empty() ? thread.isWorker && entry.isQuoted && isDescribed
                                             : !entry.isGuessed || thread.isWorker || isDescribed ||
                                                   thread.isInJoin();
  // The JVM's report repeats stacks, unless it is all that was pasted.
  if (isThread && !(isInReport_ && countByName_.contains(entry.name) && !dumps_.back().isCutShort))
    addThread(entry);
  if (!dumps_.empty() && !owned.first.empty() && !owned.second.empty())
    dumps_.back().owners.emplace(owned);
}

void DumpReader::addThread(Entry& entry) {
  // With no banner between two dumps, the second begins where a thread comes again. Threads may
  // share a name, but seldom one with a number in it.
  const bool hasOwnName = entry.name == "main" || entry.name.find_first_of(kDigits) != kNowhere;
  const bool repeats = countByName_.contains(entry.name) &&
                       (entry.id.empty() ? hasOwnName && !dumps_.back().hasBanner
                                         : nameById_[entry.id] == entry.name);
  if (dumps_.empty() || repeats || (!dumps_.back().isCutShort && !isInReport_)) beginDump();
  nameById_[entry.id] = entry.name;
  const std::size_t namesakes = countByName_[entry.name]++;

  Thread& thread = dumps_.back().threads.emplace_back(std::move(entry.thread));
  thread.id = entry.id;
  if (thread.id.empty()) thread.id = fmt::format("{} {}", entry.name, namesakes);
  if (thread.isWorker) shown_ = std::max(shown_, Sign::name);
  lacksStates_ = lacksStates_ || (thread.isWorker && thread.mayOnlySeemToRun && !entry.id.empty() &&
                                  !thread.isShortened);
  if (thread.isWorker && !entry.stack.frames.empty()) read_ = std::max(read_, Sign::name);
}

void DumpReader::beginDump() {
  dumps_.emplace_back();
  // `clear` would cost as much as the largest dump, each time.
  nameById_ = decltype(nameById_)();
  countByName_ = decltype(countByName_)();
}

}  // namespace fjlab::diagnose
