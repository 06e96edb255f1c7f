#include "test_pool.hpp"

#include <forkjoin/port/jvm/runtime.hpp>

#include <iomanip>
#include <sstream>
#include <utility>

namespace conformance {
namespace {

// The sum of the parked threads' tickets, if exactly `blocked` others are waiting.
std::optional<std::uint64_t> restingSum(const port::ThreadGroup& threads, int blocked) {
  std::uint64_t sum = 0;
  for (const Ref<port::ThreadRecord>& thread : threads.members()) {
    if (const std::optional<std::uint64_t> ticket = port::parkTicket(*thread)) {
      sum += *ticket;
    } else if (port::threadState(*thread) == Thread::State::waiting) {
      --blocked;
    } else {
      return std::nullopt;
    }
  }
  return blocked == 0 ? std::optional(sum) : std::nullopt;
}

void runHook(const Hook& hook, int worker, const Body& base) { hook ? hook(worker, base) : base(); }

}  // namespace

class TestPool::Worker final : public fj::ForkJoinWorkerThread {
 public:
  Worker(fj::ForkJoinPool& pool, TestPool& owner)
      : ForkJoinWorkerThread(pool), owner_(owner), ordinal_(++owner.threadsCreated_) {}

 private:
  void onStart() override {
    runHook(owner_.setup_.onStart, ordinal_, [this] { ForkJoinWorkerThread::onStart(); });
  }

  void onTermination(std::exception_ptr exception) override {
    owner_.terminations_.add(show(exception));
    runHook(owner_.setup_.onTermination, ordinal_,
            [&] { ForkJoinWorkerThread::onTermination(exception); });
  }

  TestPool& owner_;
  const int ordinal_;
};

fj::PoolOptions inCurrentMode(fj::PoolOptions options) {
  options.exact = exactMode();
  return options;
}

TestPool::TestPool(PoolSetup setup) : setup_(std::move(setup)) {
  pool_.emplace(inCurrentMode({
      .parallelism = setup_.parallelism,
      .asyncMode = setup_.asyncMode,
      .factory = [this](fj::ForkJoinPool& pool) { return newWorker(pool); },
      .handler = [this](fj::ForkJoinWorkerThread& /*worker*/,
                        const std::exception_ptr& exception) { handled_.add(show(exception)); },
      .stackSize = setup_.stackSize,
  }));
  core_ = Ref<fj::PoolCore>(&fj::Internals::core(*pool_));
  watched_.emplace([this] { return core_->standIn.snapshot().toString(); });
}

Ref<fj::ForkJoinWorkerThread> TestPool::newWorker(fj::ForkJoinPool& pool) {
  const int call = ++factoryCalls_;
  if (setup_.admit && !setup_.admit(call)) return nullptr;
  return make<Worker>(pool, *this);
}

// Tickets only grow, so equal sums mean that nobody stirred between the passes.
bool TestPool::isAtRest(int blocked) const {
  const std::optional<std::uint64_t> first = restingSum(*core_->threads, blocked);
  return first && first == restingSum(*core_->threads, blocked);
}

void TestPool::awaitRest(int blocked) const {
  eventually([&] { return isAtRest(blocked); });
}

std::string TestPool::lifecycle() const {
  return "shutdown:" + show(pool_->isShutdown()) + ",terminating:" + show(pool_->isTerminating()) +
         ",terminated:" + show(pool_->isTerminated());
}

std::string TestPool::summary() const {
  const std::string text = pool_->toString();
  return text.substr(text.find('['));
}

std::string TestPool::ctl() const { return hex(core_->ctl.inspect().bits().bits(), 16); }

std::string hex(std::uint64_t bits, int digits) {
  std::ostringstream text;
  text << "0x" << std::hex << std::setfill('0') << std::setw(digits) << bits;
  return text.str();
}

}  // namespace conformance
