// What becomes of a pool in a child of fork(2).
//
// The child has none of the pool's threads, and they may have left any lock held and any count half
// updated. So it never changes the state that it inherited. At its first use of the pool it makes
// an heir, an empty pool with the same options, and calls go to that.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/process.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The member `lineage` of a pool's core, which also has `takeOverFrom` and `close`.
template <class Core>
class Lineage {
 public:
  // `core`, or the heir that stands for it in this process.
  static Core& current(Core& core) {
    if (!core.lineage.isInherited()) [[likely]] {
      return core;
    }
    return heirOf(core);
  }

  // For the pool's destructor. Makes no heir.
  static void close(Core& core) noexcept {
    Lineage& lineage = core.lineage;
    if (!lineage.isInherited()) {
      core.close();
      return;
    }
    lineage.nextRelic_ = relics.exchange(Ref<Core>(&core).detach());
    if (const auto heir = Ref<Core>::adopt(lineage.heir_.exchange(nullptr))) close(*heir);
  }

 private:
  [[nodiscard]] bool isInherited() const { return bornAt_ != forkDepth; }

  [[gnu::cold, gnu::noinline]] static Core& heirOf(Core& core) {
    std::atomic<Core*>& heir = core.lineage.heir_;
    if (heir.load() == nullptr) {
      Ref<Core> made = make<Core>(core.options, core.poolNumber);
      made->threads->takeSettingsOf(*core.threads);
      made->takeOverFrom(core);
      Core* none = nullptr;
      if (heir.compare_exchange_strong(none, made.get())) static_cast<void>(made.detach());
    }
    return current(*heir.load());
  }

  // An inherited core is never destroyed. This list tells a leak checker so.
  static inline std::atomic<Core*> relics{nullptr};
  Core* nextRelic_ = nullptr;

  const unsigned bornAt_ = forkDepth;
  std::atomic<Core*> heir_{nullptr};  // owns a count
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
