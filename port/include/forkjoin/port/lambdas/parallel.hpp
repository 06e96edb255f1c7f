// `parallelInvoke`, `parallelFor` and `parallelReduce`, on the fork and join of a variant's `Base`.
//
// None of them returns or unwinds while one of its bodies can still run. The first exception is
// rethrown, and bodies that have not started by then are skipped.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/lambdas/body_task.hpp>
#include <forkjoin/port/lambdas/pace.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Forks `there`, runs `here`, and joins, for a thread that is inside `running`. Once it has forked,
// it throws only with `kThrows`, and only after the join.
template <class Base, bool kThrows = false, class Here, class There>
FORKJOIN_INLINE void runBoth(Scope& scope, RunningBody& running, Here&& here, There&& there) {
  const auto task = make<FrameTask<Base, std::remove_reference_t<There>>>(scope, there);
  if (!task->tryFork(scope)) {
    task->stop();
  } else if (!scope.runIn(running, here)) {
    task->joinAndStop();
  } else [[likely]] {
    running.setGroupsFree();
    return task->joinAndStop([&]() FORKJOIN_INLINE_LAMBDA { scope.runIn(running, there); });
  }
  // The caller's `report` would throw too, but g++ would warn that the result of `here` is unset.
  if constexpr (kThrows) scope.throwOutcome();
}

template <class Base>
struct ParallelInvoke {
  // Gives a tuple of the results, with `std::monostate` for `void`.
  template <class... Fs>
  FORKJOIN_INLINE auto operator()(Fs&&... callables) const {
    constexpr bool kEnough = sizeof...(Fs) >= 2;
    static_assert(kEnough,
                  "parallelInvoke takes two or more callables; call a single one directly");
    if constexpr (std::conjunction_v<std::bool_constant<kEnough>, Checked<Fs>...>) {
      return invokeChecked(callables...);
    } else {
      return std::tuple<std::conditional_t<true, NoResult, Fs>...>();
    }
  }

 private:
  // A class, so that `conjunction` stops at the first error.
  template <class F>
  struct Checked : std::bool_constant<checkCall<F>()> {};

  // The first is never forked, so it is kept apart, where nothing takes its address.
  template <class First, class... Others>
  FORKJOIN_INLINE static auto invokeChecked(First& first, Others&... others) {
    Call<First> here(first);
    std::tuple calls(Call<Others>{others}...);
    // With more than two, `runBoth` does not throw, and g++ would warn of an unset result.
    if constexpr (sizeof...(Others) > 1) hints::expose(here);
    Scope scope;
    {
      const InsideBody inside(scope.home());
      runUpTo<sizeof...(Others) - 1>(scope, here, calls);
    }
    scope.report();
    using Results = std::tuple<typename Call<First>::Value, typename Call<Others>::Value...>;
    return std::apply([&](auto&... each) { return Results(here.value(), each.value()...); }, calls);
  }

  // The last is forked first, so that each join finds its task on top.
  template <std::size_t kLast, class Calls>
  FORKJOIN_INLINE static void runUpTo(Scope& scope, auto& here, Calls& calls) {
    if constexpr (kLast == 0) {
      runBoth<Base, std::tuple_size_v<Calls> == 1>(scope, scope.home(), here, std::get<0>(calls));
    } else {
      const auto earlier = [&] { runUpTo<kLast - 1>(scope, here, calls); };
      runBoth<Base>(scope, scope.home(), earlier, std::get<kLast>(calls));
    }
  }
};

template <class T>
concept Index = std::integral<T> && !std::same_as<T, bool>;

// A half-open range of indices, which is halved until a piece has at most `grain` of them.
template <class Base, class I>
class Loop {
  using Count = std::make_unsigned_t<std::common_type_t<I, std::size_t>>;

 public:
  template <class First, class Last, class... Grain>
  Loop(First first, Last last, Grain... grain)
      : first_(static_cast<I>(first)), count_(countOf(first, last)), grain_(grainOf(grain...)) {}

  // `visit(result, index)` adds an index to a piece's result, and `merge(left, right)` adds the
  // next piece's. A piece but the first starts from `seed(index)` of its own first index. If `seed`
  // is null, every piece starts from `start`.
  template <class T, class Seed, class Visit, class Merge>
  T reduce(const T& start, Seed seed, Visit visit, Merge merge) {
    const auto leaf = [&](Count from, Count to) {
      const auto startOfPiece = [&]() -> T {
        if constexpr (!std::is_null_pointer_v<Seed>) {
          if (from != 0 && isOn(Switch::startValueCountsOnce)) return seed(indexAt(from++));
        }
        return start;
      };
      T result = startOfPiece();
      return reduceLeaf(from, to, std::move(result), visit);
    };
    T result = start;
    const auto whole = [&] { result = reducePiece(0, count_, start, leaf, merge); };
    // Off a worker it forks however short the range is, so as always to do what `fork` does.
    if (count_ <= grain_ && !Base::inForkJoinPool()) {
      const InsideBody inside(scope_.home());
      runBoth<Base>(scope_, scope_.home(), whole, [] {});
    } else {
      scope_.run(whole);
    }
    scope_.report();
    return result;
  }

 private:
  static constexpr Count kPiecesPerWorker = 16;

  // <algorithm> would add to the compile time of every program.
  static Count lesser(Count a, Count b) { return a < b ? a : b; }
  static Count atLeastOne(Count count) { return count == 0 ? 1 : count; }

  template <class Number>
  static constexpr bool isNegative(Number number) {
    if constexpr (std::is_signed_v<Number>) return number < 0;
    return false;
  }

  template <class First, class Last>
  static Count countOf(First first, Last last) {
    if (std::is_unsigned_v<I> && isNegative(first)) {
      throw std::invalid_argument(
          "the range starts below zero but ends at an unsigned number: "
          "give both ends a signed type");
    }
    if (std::is_unsigned_v<I> && isNegative(last)) return 0;
    const auto from = static_cast<I>(first);
    const auto to = static_cast<I>(last);
    return from < to ? static_cast<Count>(to) - static_cast<Count>(from) : 0;
  }

  [[nodiscard]] Count grainOf() const {
    const auto pool = Base::getPool();
    const auto workers = static_cast<Count>(pool ? pool->getParallelism() : availableProcessors());
    return atLeastOne(count_ / (kPiecesPerWorker * workers));
  }
  static Count grainOf(auto grain) {
    if (grain > 0) return static_cast<Count>(grain);
    throw std::invalid_argument("the grain must be at least 1, not " + std::to_string(grain));
  }

  [[nodiscard]] I indexAt(Count offset) const {
    return static_cast<I>(static_cast<Count>(first_) + offset);
  }

  template <class T, class Leaf, class Merge>
  T reducePiece(Count from, Count to, const T& start, Leaf& leaf, Merge& merge) {
    if (to - from <= grain_) return leaf(from, to);
    const Count middle = from + (to - from) / 2;
    std::optional<T> left;
    std::optional<T> right;
    runBoth<Base>(
        scope_, *locals().body,
        [&] { left.emplace(reducePiece(from, middle, start, leaf, merge)); },
        [&] { right.emplace(reducePiece(middle, to, start, leaf, merge)); });
    if (!left || !right || !scope_.mayGoOn()) return start;  // the scope will throw
    merge(*left, std::move(*right));
    return std::move(*left);
  }

  template <class T, class Visit>
  T reduceLeaf(Count from, Count to, T result, Visit& visit) {
    Pace pace(to - from);
    while (from < to && scope_.mayGoOn()) {
      const I begin = indexAt(from);
      from += lesser(pace.nextStride(), to - from);
      for (I index = begin, end = indexAt(from); index < end; ++index) visit(result, index);
      locals().body->setGroupsFree();
    }
    return result;
  }

  const I first_;
  const Count count_;
  const Count grain_;
  Scope scope_;
};

template <class First, class Last, class Body, class... Grain>
constexpr bool checkLoopArguments() {
  constexpr bool kIndices = Index<First> && Index<Last>;
  constexpr bool kGrain = sizeof...(Grain) <= 1 && (Index<Grain> && ...);
  static_assert(kIndices, "a range is two integers: for a container, pass 0 and its size()");
  static_assert(!kIndices || kGrain, "the grain is one integer, and is the last argument");
  if constexpr (kIndices && kGrain) {
    constexpr bool kBody = std::is_invocable_v<Body&, std::common_type_t<First, Last>>;
    static_assert(kBody, "the body takes one index, by value: write [&](auto i) { ... }");
    return kBody;
  }
  return false;
}

template <class Base>
struct ParallelFor {
  // Calls `body(i)` for each i from `first` up to `last`. A task does at most `grain` of them.
  template <class First, class Last, class Body, class... Grain>
  void operator()(First first, Last last, Body&& body, Grain... grain) const {
    if constexpr (checkLoopArguments<First, Last, Body, Grain...>()) {
      using I = std::common_type_t<First, Last>;
      requireCallable(body);
      Loop<Base, I>(first, last, grain...)
          .reduce(
              std::monostate(), nullptr,
              [&](std::monostate /*result*/, I index) { static_cast<void>(body(I{index})); },
              [](std::monostate /*left*/, std::monostate /*right*/) {});
    }
  }

  template <class... Few>
  requires(sizeof...(Few) < 3) void operator()(const Few&... /*arguments*/) const {
    static_assert(sizeof...(Few) >= 3,
                  "parallelFor takes (first, last, body): for a container, pass 0 and its size()");
  }
};

template <template <class...> class Template, class T>
inline constexpr bool kIsValueOf = false;
template <template <class...> class Template, class... Parts>
inline constexpr bool kIsValueOf<Template, Template<Parts...>> =
    (!std::is_reference_v<Parts> && ...) && std::is_copy_assignable_v<Template<Parts...>>;

// A sum has the type of its start value. But a literal such as 0 is seldom of the type that is
// meant, so a number gives way to the number that `combine` returns.
template <class T, class Item, class Combine>
struct SumOf {
  using Type = T;
};

template <class T, class Item, class Combine>
requires std::is_arithmetic_v<T> && std::is_invocable_r_v<T, Combine&, T, Item>
struct SumOf<T, Item, Combine> {
  using Returned = std::decay_t<std::invoke_result_t<Combine&, T, Item>>;
  using Type =
      std::conditional_t<std::is_class_v<Returned> || std::is_enum_v<Returned>, T, Returned>;
};

// So does a pair, a tuple or a duration to another of its kind.
template <template <class...> class Template, class... Given, class Item, class Combine>
requires kIsValueOf<Template, std::invoke_result_t<Combine&, Template<Given...>, Item>>
struct SumOf<Template<Given...>, Item, Combine> {
  using Type = std::invoke_result_t<Combine&, Template<Given...>, Item>;
};

// An explicit constructor may mean something else, as a vector's from a number does. One from a
// view of the sum, such as a `string_view`, does not.
template <class Item, class Sum>
concept StandsForSum = std::is_convertible_v<Item, Sum> ||
    (std::is_class_v<std::decay_t<Item>>&& std::is_constructible_v<Sum, Item>&&
         std::is_convertible_v<Sum&, std::decay_t<Item>>);

template <class Base>
struct ParallelReduce {
  // Combines `start` and then `map(i)` for each i from `first` up to `last`, in that order.
  // `combine` must be associative. If what `map` gives does not convert to the result's type, each
  // piece starts from a copy of `start`, which then has to be an identity.
  template <class First, class Last, class T, class Map, class Combine, class... Grain>
  auto operator()(First first, Last last, T start, Map&& map, Combine&& combine,
                  Grain... grain) const {
    if constexpr (checkLoopArguments<First, Last, Map, Grain...>()) {
      using I = std::common_type_t<First, Last>;
      using Item = std::invoke_result_t<Map&, I>;
      using Sum = typename SumOf<T, Item, Combine>::Type;
      if constexpr (checkCombination<Sum, Item, Combine>()) {
        requireCallable(map);
        requireCallable(combine);
        Loop<Base, I> loop(first, last, grain...);
        Sum sum = fold<I>(loop, static_cast<Sum>(std::move(start)), map, combine);
        if constexpr (kMakesSteps && std::is_arithmetic_v<T> && !std::is_same_v<Sum, T>) {
          if (static_cast<Sum>(static_cast<T>(sum)) != sum) noteCorrected(Switch::sumWasNarrowed);
        }
        return sum;
      } else {
        return start;
      }
    } else {
      return start;
    }
  }

  template <class... Few>
  requires(sizeof...(Few) < 5) NoResult operator()(const Few&... /*arguments*/) const {
    static_assert(sizeof...(Few) >= 5,
                  "parallelReduce takes (first, last, identity, map, combine)");
    return {};
  }

 private:
  template <class I, class Sum, class Map, class Combine>
  static Sum fold(Loop<Base, I>& loop, const Sum& start, Map& map, Combine& combine) {
    const auto add = [&](Sum& sum, auto&& next) {
      sum = static_cast<Sum>(combine(std::move(sum), std::forward<decltype(next)>(next)));
    };
    const auto visit = [&](Sum& sum, I index) { add(sum, map(I{index})); };
    if constexpr (StandsForSum<std::invoke_result_t<Map&, I>, Sum>) {
      const auto seed = [&](I index) { return static_cast<Sum>(map(I{index})); };
      return loop.reduce(start, seed, visit, add);
    } else {
      return loop.reduce(start, nullptr, visit, add);
    }
  }

  template <class T, class Item, class Combine>
  static constexpr bool checkCombination() {
    constexpr bool kCopies = kIsCopyable<T> && std::is_move_assignable_v<T>;
    constexpr bool kCombines = !std::is_void_v<Item> &&
                               std::is_invocable_r_v<T, Combine&, T, Item> &&
                               std::is_invocable_r_v<T, Combine&, T, T>;
    constexpr bool kTruncates =
        std::is_integral_v<T> && std::is_floating_point_v<std::decay_t<Item>>;
    static_assert(
        kCopies,
        "the identity is copied for each piece, and assigned to: hold it in a std::shared_ptr");
    static_assert(!kCopies || kCombines,
                  "combine(a, b) must take and return the identity's type, and take what map(i) "
                  "returns: write the identity as that type, such as std::string()");
    static_assert(!kCombines || !kTruncates,
                  "combine returns an integer, and would truncate what map(i) returns");
    return kCopies && kCombines;
  }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
