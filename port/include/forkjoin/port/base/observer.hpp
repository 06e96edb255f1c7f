// What a simulation learns of a pool besides its steps. Each back end defines these, and the
// native one does nothing.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/deed.hpp>

#include <functional>

namespace forkjoin::inline FORKJOIN_BACKEND {

struct PoolSnapshot;

namespace port {

// A simulation may withhold an act, to see whether it was needed.
bool allowsRepair(const vocabulary::Deed& deed);

// Lets a simulation find the pools that its program has made.
class PoolWatch {
 public:
  explicit PoolWatch(const std::function<PoolSnapshot()>& snapshot);
  PoolWatch(const PoolWatch&) = delete;
  PoolWatch& operator=(const PoolWatch&) = delete;
  ~PoolWatch();
};

}  // namespace port
}  // namespace forkjoin::inline FORKJOIN_BACKEND
