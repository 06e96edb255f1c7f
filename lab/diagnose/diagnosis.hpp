// What is wrong with a pool, if anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/evidence.hpp"

namespace fjlab::diagnose {

enum class Confidence : std::uint8_t { possible, likely, certain };

// Text from the input enters a finding or a note only through quoting.hpp.
struct Finding {
  std::string_view id;
  Confidence confidence;
  std::string text;
  std::string_view advice;
  std::string cite;
};

// Workers that do the same thing at the same place.
struct Group {
  State state;
  std::string call;
  std::string from;
  std::vector<std::string> threads;
};

struct Diagnosis {
  std::string name;
  std::optional<int> java;
  std::optional<std::int64_t> parallelism;
  std::optional<std::int64_t> queued;
  std::size_t observations = 0;
  std::optional<bool> moved;  // between the last two
  std::string summary;
  std::string_view scope;     // what was judged; empty if some workers could not be
  std::vector<Group> groups;  // largest first
  std::vector<Finding> findings;
  std::vector<std::string> notes;

  [[nodiscard]] bool hasFinding() const { return !findings.empty(); }
};

// Of very many pools it keeps only some, and those with a finding first.
struct Report {
  std::vector<Diagnosis> pools;
  std::size_t omittedPools = 0;
};

// What the user knows. The input's own word comes first.
struct Hints {
  std::optional<int> java;
  std::optional<int> parallelism;
};

Report diagnose(const std::vector<Pool>& pools, const Hints& hints);

std::string_view nameOf(State state);
std::string_view nameOf(Confidence confidence);
std::string toMarkdown(const Report& report);

}  // namespace fjlab::diagnose
