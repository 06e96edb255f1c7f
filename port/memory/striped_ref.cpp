#include <forkjoin/port/memory/striped_ref.hpp>

#include <forkjoin/port/memory/hazard.hpp>

#include <atomic>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

struct alignas(kContended) Stripe final : Counted {
  explicit Stripe(Ref<Counted> held) : object(std::move(held)) {}
  const Ref<Counted> object;
};

}  // namespace

StripedRef::StripedRef(const Ref<Counted>& object) {
  for (Ref<Counted>& stripe : stripes_) stripe = make<Stripe>(object);
}

unsigned StripedRef::nextStripe() {
  static constinit std::atomic<unsigned> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
