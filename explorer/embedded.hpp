// Files as they were at build time. `forkjoin_embed` defines each function that lists some.
#pragma once

#include <vector>

namespace forkjoin::embedded {

struct File {
  const char* path;
  const char* text;  // measuring them all at compile time would exceed clang's limit
};
using Files = std::vector<File>;

Files viewerAndSources();
Files scenarios();
Files workloadIndex();

}  // namespace forkjoin::embedded
