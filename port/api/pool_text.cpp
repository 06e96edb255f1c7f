#include <forkjoin/port/api/pool_text.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

std::string PoolSummary::format(const std::string& poolName) const {
  const auto figure = [](const char* label, auto number) {
    return std::string(", ") + label + " = " + std::to_string(number.value());
  };
  return poolName + "[" + level + figure("parallelism", parallelism) + figure("size", size) +
         figure("active", active) + figure("running", running) + figure("steals", steals) +
         figure("tasks", tasks) + figure("submissions", submissions) + "]";
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
