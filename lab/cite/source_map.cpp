#include "cite/source_map.hpp"

namespace fjlab {

const char* sourceMapText() {
  struct Embedded {
    const char* name;
    const char* text;
  };
  static constexpr Embedded kFiles[] = {
#include "source_map.inc"
  };
  return kFiles[0].text;
}

}  // namespace fjlab
