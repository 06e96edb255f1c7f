// Callables: Java's `Runnable` and `Callable` are any invocable here, move-only ones too.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <concepts>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class F>
concept Callable = std::invocable < std::decay_t<F>
& > ;

template <class F>
using ResultOf = std::decay_t<std::invoke_result_t<std::decay_t<F>&>>;

// Refuses a null function pointer or an empty `std::function`.
template <class F>
void requireCallable(const F& callable) {
  constexpr bool kExplicitlyTestable =
      std::is_constructible_v<bool, const F&> && !std::is_convertible_v<const F&, bool>;
  if constexpr (std::is_pointer_v<F> || kExplicitlyTestable) {
    if (!callable) throw std::invalid_argument("the callable is null");
  }
}

// A `std::function<void()>` that need not be copyable.
class Runnable {
 public:
  Runnable() = default;

  template <Callable F>
  requires(!std::same_as<F, Runnable>) explicit Runnable(F callable) {
    requireMatchingBuild<F>();
    requireCallable(callable);
    body_ = std::make_unique<Holder<F>>(std::move(callable));
  }

  void operator()() const { body_->run(); }

 private:
  struct Body {
    virtual ~Body() = default;
    virtual void run() = 0;
  };

  template <class F>
  struct Holder final : Body {
    explicit Holder(F&& held) : callable(std::move(held)) {}
    void run() override { static_cast<void>(callable()); }
    F callable;
  };

  std::unique_ptr<Body> body_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
