#include "designs.hpp"

#include <forkjoin/port/base/backend.hpp>

#include <array>

#define FORKJOIN_DESIGN(name)                         \
  namespace forkjoin::inline FORKJOIN_BACKEND::name { \
  extern const about::Description kDescription;       \
  }
#include "designs.inc"
#undef FORKJOIN_DESIGN

namespace forkjoin::sim {

std::span<const about::Description* const> designs() {
#define FORKJOIN_DESIGN(name) &forkjoin::name::kDescription,
  static constexpr std::array kAll = {
#include "designs.inc"  // NOLINT(readability-duplicate-include)
  };
  return kAll;
}

const about::Description* findDesign(std::string_view name) {
  for (const about::Description* const design : designs()) {
    if (design->name == name) return design;
  }
  return nullptr;
}

// A design's code is what was compiled in its folder. Only there does a name mean
// anything.
Author authorOf(const SourceLine& source) {
  for (const about::Description* const design : designs()) {
    const std::string_view own = design->file;
    if (!std::string_view(source.file).starts_with(own.substr(0, own.rfind("added/")))) continue;
    for (const about::Method& method : design->methods) {
      if (method.function == source.function) return {design, method};
    }
    return {design};
  }
  return {};
}

}  // namespace forkjoin::sim
