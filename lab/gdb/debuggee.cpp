// Stops in `stopHere` with a pool of each design in a known state.
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/latch.hpp>

#include <exception>
#include <stdexcept>

namespace fj7 = forkjoin::jdk7;
namespace fj8 = forkjoin::jdk8;

template <class Base>
class Leaf final : public Base {
 public:
  int compute() override { return size; }
  int size = 42;
};

// The only worker is held inside a task that has forked twice, and a submission waits behind it.
template <class Pool, class Task>
struct Scene {
  Scene() {
    pool.execute([this] {
      pending = forkjoin::port::make<Task>();  // here, so that its slot has it on loan
      pending->fork();
      cancelled->fork();
      forked.countDown();
      release.await();
    });
    forked.await();
    pool.execute(forkjoin::port::make<Task>());
    cancelled->cancel();
    completed->invoke();
    failed->completeExceptionally(std::make_exception_ptr(std::runtime_error("failed")));
  }
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() { release.countDown(); }

  forkjoin::port::Ref<Task> pending;
  const forkjoin::port::Ref<Task> cancelled = forkjoin::port::make<Task>();
  const forkjoin::port::Ref<Task> completed = forkjoin::port::make<Task>();
  const forkjoin::port::Ref<Task> failed = forkjoin::port::make<Task>();
  const forkjoin::port::Ref<Task> none{};
  forkjoin::Latch forked;
  forkjoin::Latch release;
  Pool unused{3};
  Pool pool{1};
};

// The assembly keeps an optimiser from removing the call.
[[gnu::noinline]] void stopHere() { asm volatile("" ::: "memory"); }

int main() {
  const Scene<fj7::ForkJoinPool, Leaf<fj7::RecursiveTask<int>>> jdk7;
  const Scene<fj8::ForkJoinPool, Leaf<fj8::RecursiveTask<int>>> jdk8;
  stopHere();
}
