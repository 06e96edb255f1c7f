// Each subcommand has a file of its own, and a function here that main.cpp calls.
//
// A subcommand refuses bad input by throwing `CLI::ValidationError` or `std::invalid_argument`
// (exit status 2), and reports a failed check by throwing `CLI::RuntimeError` (exit status 1).
#pragma once

#include <CLI/CLI.hpp>

#include <cstdint>

namespace fjlab {

void addCiteCommand(CLI::App& app);
void addCompareCommand(CLI::App& app);
void addDecodeCommand(CLI::App& app);
void addExploreCommand(CLI::App& app);
void addTraceCommand(CLI::App& app);

// For `Option::transform`: accepts a decimal number in the range, and names the range otherwise.
CLI::Validator wholeNumber(std::int64_t minimum, std::int64_t maximum);

}  // namespace fjlab
