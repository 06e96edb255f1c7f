// How the API takes Java's collections: any range of tasks or of callables.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/runnable.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <concepts>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class T>
T* pointerTo(const Ref<T>& task) {
  return task.get();
}
template <class T>
T* pointerTo(T* task) {
  return task;
}
inline std::nullptr_t pointerTo(std::nullptr_t) { return nullptr; }

// A `Ref` or a pointer to a task of the variant whose base class is `Base`.
template <class T, class Base>
concept TaskHandle = requires(const T& task) {
  { pointerTo(task) } -> std::convertible_to<Base*>;
};

template <class R, class Base>
concept TaskRange = std::ranges::input_range<R> && TaskHandle<std::ranges::range_value_t<R>, Base>;

template <class R>
concept CallableRange = std::ranges::input_range<R> && Callable<std::ranges::range_value_t<R>>;

template <CallableRange R>
using ResultOfElement = ResultOf<std::ranges::range_value_t<R>>;

template <class Base, class R>
std::vector<Ref<Base>> collectTasks(R& tasks) {
  std::vector<Ref<Base>> collected;
  for (const auto& task : tasks) collected.emplace_back(static_cast<Base*>(pointerTo(task)));
  return collected;
}

// Appends what `poll` returns, unless it is null. The room is made first, so no task can be lost.
template <class T, class Poll>
bool appendIfAny(std::vector<Ref<T>>& tasks, Poll poll) {
  if (tasks.size() == tasks.capacity()) tasks.reserve(2 * tasks.size() + 1);
  Ref<T> task = poll();
  if (!task) return false;
  tasks.push_back(std::move(task));
  return true;
}

// Elements are moved out of a container that was passed as an rvalue, and otherwise copied.
template <class R, class Element>
decltype(auto) forwardElement(Element&& element) {
  if constexpr (std::is_lvalue_reference_v<R> || std::ranges::view<std::remove_cvref_t<R>>) {
    return std::forward<Element>(element);
  } else {
    return static_cast<std::remove_reference_t<Element>&&>(element);
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
