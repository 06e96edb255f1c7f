// Exits with 0 only if the explorer refuses to vouch for native code.
#include "shared.hpp"

#include <forkjoin/explore.hpp>

#include <iostream>
#include <stdexcept>
#include <string>

namespace {

bool refuses(const forkjoin::ExploreOptions& options, void (*body)(), const std::string& reason) {
  try {
    std::cout << forkjoin::explore(options, body).summary();
    return false;
  } catch (const std::logic_error& refusal) {
    std::cout << refusal.what() << '\n';
    return std::string(refusal.what()).find(reason) != std::string::npos;
  }
}

}  // namespace

int main() {
  const auto nothing = [] {};
  const bool holds =
      refuses({}, nothing, "native code for an Atomic") &&
      refuses({.allowNativeVariables = true}, lockSomething, "called the native back end") &&
      refuses({.allowNativeVariables = true}, makeSomething, "called the native back end") &&
      !refuses({.allowNativeVariables = true}, nothing, "") && useNatively() == 1;
  return holds ? 0 : 1;
}
