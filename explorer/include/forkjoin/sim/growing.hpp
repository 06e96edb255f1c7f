// Tables that the simulator and the search keep by the number of a thread or a word.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <cstddef>
#include <vector>

namespace forkjoin::sim {

// The entry for `number`, which the table grows to hold.
template <class Entry, class Number>
Entry& entryFor(std::vector<Entry>& table, Number number) {
  const auto place = static_cast<std::size_t>(number);
  if (place >= table.size()) table.resize(place + 1);
  return table[place];
}

}  // namespace forkjoin::sim

#include <forkjoin/port/base/epilogue.hpp>
