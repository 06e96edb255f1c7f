// Cuts a text into dumps and threads. A thread is a run of frames, under whatever heads it.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "diagnose/dump_lines.hpp"
#include "diagnose/evidence.hpp"

namespace fjlab::diagnose {

struct Dump {
  std::optional<int> java;
  std::vector<Thread> threads;
  // Where the text names a lock's owner: its id or its name, by the lock's address.
  std::unordered_map<std::string, std::string> owners;
  bool hasBanner = false;
  bool isCutShort = true;
};

class DumpReader {
 public:
  // The line must outlive the reader.
  void read(std::string_view line);
  std::vector<Dump> finish();

  // Whether the text has more of the workers' stacks than could be read.
  [[nodiscard]] bool failedOnStacks() const { return read_ < shown_; }
  // Whether a tool has left out the states, so that a worker which seems to run may be blocked.
  [[nodiscard]] bool lacksStates() const { return lacksStates_; }

 private:
  // Of a worker, anywhere in the text.
  enum class Sign : std::uint8_t { none, name, poolsFrames };

  // The lines from one heading to the next.
  struct Entry {
    std::string_view name;
    std::string_view id = {};
    std::string_view owner = {};
    bool isGuessed = false;  // its heading is only the text that came before its frames
    bool isQuoted = false;
    bool isException = false;
    Thread thread = {};
    Stack stack = {};
  };

  void readStackLine(const StackLine& line);
  void readRemark(const StackLine& line);
  void readWaitingLines(std::size_t kept);
  void readOtherLine(std::string_view line);
  static void readFacts(std::string_view text, Entry& entry);
  void begin(Entry entry);
  void endEntry(bool endsTheText);
  void addThread(Entry& entry);
  void beginDump();

  std::vector<Dump> dumps_;
  // Of the threads in the last dump.
  std::unordered_map<std::string_view, std::string_view> nameById_;
  std::unordered_map<std::string_view, std::size_t> countByName_;
  bool isInReport_ = false;  // the JVM's own, of deadlocks
  Sign shown_ = Sign::none;
  Sign read_ = Sign::none;
  bool lacksStates_ = false;

  // Lines that are no part of a stack wait until the next one shows what the prefix is.
  std::deque<std::string_view> waiting_;
  std::size_t linesSinceStack_ = 0;
  std::string_view prefix_;
  std::optional<Entry> entry_;
  std::optional<Entry> guess_;
  bool isInMounted_ = false;
};

}  // namespace fjlab::diagnose
