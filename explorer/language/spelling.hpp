// Words that the reader and the writer share.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace forkjoin::scenario {

// The first version of the format that can speak of JDKs after 8.
inline constexpr int kLaterJdksVersion = 2;

// In the order of FactoryOutcome.
inline constexpr std::string_view kFactoryOutcomes[] = {"ok", "null", "throws", "startFails"};

inline constexpr std::pair<std::string_view, std::int64_t> kNanosPerUnit[] = {
    {"s", 1'000'000'000}, {"ms", 1'000'000}, {"us", 1'000}, {"ns", 1}};

}  // namespace forkjoin::scenario
