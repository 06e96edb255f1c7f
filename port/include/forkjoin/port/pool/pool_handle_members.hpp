// The members of `PoolHandle` that need the whole of a design's `Core`. Only the design's own
// sources include this.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/pool/lineage.hpp>
#include <forkjoin/port/pool/pool_handle.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Pool, class Core, class TaskBase, template <class> class Task>
PoolHandle<Pool, Core, TaskBase, Task>::PoolHandle(const Ref<Core>& core)
    : owned_(core), core_(*core) {}

template <class Pool, class Core, class TaskBase, template <class> class Task>
PoolHandle<Pool, Core, TaskBase, Task>::~PoolHandle() {
  if (owned_) Lineage<Core>::close(core_);
}

template <class Pool, class Core, class TaskBase, template <class> class Task>
Core& PoolHandle<Pool, Core, TaskBase, Task>::live() const {
  return Lineage<Core>::current(core_);
}

template <class Pool, class Core, class TaskBase, template <class> class Task>
Held<Core> PoolHandle<Pool, Core, TaskBase, Task>::core() const {
  Core& current = live();
  return &current == &core_ ? owned_.hold(core_) : Held<Core>{current, Ref<Counted>(&current)};
}

template <class Pool, class Core, class TaskBase, template <class> class Task>
Pool& PoolHandle<Pool, Core, TaskBase, Task>::standIn() const {
  return live().standIn;
}

template <class Pool, class Core, class TaskBase, template <class> class Task>
Held<Pool> PoolHandle<Pool, Core, TaskBase, Task>::holdStandIn() const {
  Held<Core> held = core();
  return {held->standIn, std::move(held.count)};
}

template <class Pool, class Core, class TaskBase, template <class> class Task>
int PoolHandle<Pool, Core, TaskBase, Task>::number() const {
  return core_.poolNumber;
}

template <class Pool, class Core, class TaskBase, template <class> class Task>
const Ref<RepairLedger>& PoolHandle<Pool, Core, TaskBase, Task>::ledger() const {
  return live().ledger;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
