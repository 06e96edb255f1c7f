#include "thread_locals.hpp"

#include <algorithm>

#if __has_include(<link.h>)
#include <link.h>
#endif

namespace forkjoin::sim {

ThreadLocalWatch::ThreadLocalWatch() {
#if __has_include(<link.h>)
  // The main program comes first.
  const auto findInFirst = [](dl_phdr_info* module, std::size_t /*size*/, void* found) {
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (segment.p_type != PT_TLS || module->dlpi_tls_data == nullptr) continue;
      *static_cast<std::span<const std::byte>*>(found) = {
          static_cast<const std::byte*>(module->dlpi_tls_data), segment.p_memsz};
    }
    return 1;
  };
  dl_iterate_phdr(findInFirst, &variables_);
#endif
  atFirst_.assign(variables_.begin(), variables_.end());
}

void ThreadLocalWatch::look() {
  hasSeenChange_ =
      hasSeenChange_ || !std::equal(atFirst_.begin(), atFirst_.end(), variables_.begin());
}

}  // namespace forkjoin::sim
