// The processor quota that a container or a service manager has set.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <filesystem>
#include <optional>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The tightest quota on the process's group or its ancestors, rounded up to whole processors.
// `root` is "/", except in a test.
std::optional<int> cgroupProcessorQuota(const std::filesystem::path& root);

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
