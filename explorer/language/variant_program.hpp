// A scenario's calls of the pool's and the tasks' API, written once for both variants.
//
// `Api` names a variant's classes.
#pragma once

#include <forkjoin/sim/simulation.hpp>

#include <algorithm>
#include <limits>
#include <tuple>

#include "program.hpp"

namespace forkjoin::scenario {

// A task that the scenario made, as opposed to one of the pool's own.
class JobOwner {
 public:
  JobOwner(Program& program, Job& job) : program_(program), job_(job) {}
  virtual ~JobOwner() = default;

  static Handle handleOf(port::Ref<port::Counted> task) {
    const auto* const owner = dynamic_cast<const JobOwner*>(task.get());
    return {std::move(task), owner == nullptr ? nullptr : &owner->job_};
  }

 protected:
  Program& program_;
  Job& job_;
};

inline Value truth(bool flag) { return flag ? 1 : 0; }

template <class Api>
class VariantProgram : public Program {
 public:
  using Program::Program;

 protected:
  using Pool = typename Api::Pool;
  using Base = typename Api::TaskBase;
  using Task = typename Api::Task;

  static Task& typed(const Handle& handle) { return static_cast<Task&>(*handle.task); }

  virtual Pool& poolFor(const Call& /*call*/) {
    if (pool_ == nullptr) throw Thrown("RejectedExecution");
    return *pool_;
  }

  void openPool() override {
    owner_ = std::make_unique<Pool>(
        typename Api::Options{.parallelism = scenario().pool.parallelism,
                              .asyncMode = scenario().pool.asyncMode,
                              .factory = [this](Pool& pool) -> port::Ref<typename Api::Worker> {
                                const std::int64_t number = callFactory();
                                if (number == 0) return nullptr;
                                return port::make<Worker>(pool, *this, number);
                              },
                              .handler =
                                  [](auto& /*worker*/, const std::exception_ptr& exception) {
                                    sim::note("handler", kindOf(exception));
                                  },
                              .exact = options().exact});
    pool_ = owner_.get();
  }

  Handle newTask(Job& job, port::Counted* /*completer*/) override {
    return attach(job, port::make<PlainTask>(*this, job));
  }

  Value callVariant(const Call& call) override {
    if (operation(call.expr.op).group == Group::pool) return onPool(poolFor(call), call);
    if (operation(call.expr.op).group == Group::portOnly) return onPortOnly(call);
    const bool hasTask = !call.values.empty() && std::holds_alternative<Handle>(call.values[0]);
    return hasTask ? onTask(static_cast<Base&>(*call.handle().task), call) : onThread(call);
  }

 private:
  using Bodies = std::vector<std::function<std::int64_t()>>;

  class PlainTask final : public Api::RecursiveTask, public JobOwner {
   public:
    PlainTask(Program& program, Job& job) : JobOwner(program, job) {}
    std::int64_t compute() override { return program_.runJob(job_, this); }
  };

  class Worker final : public Api::Worker {
   public:
    Worker(Pool& pool, VariantProgram& program, std::int64_t number)
        : Api::Worker(pool), program_(program), number_(number) {}

   private:
    void onStart() override {
      sim::note("onStart", std::to_string(number_));
      program_.runHook(program_.scenario().pool.onStart, number_,
                       [this] { Api::Worker::onStart(); });
    }

    void onTermination(std::exception_ptr exception) override {
      sim::note("onTermination", kindOf(exception));
      program_.runHook(program_.scenario().pool.onTermination, number_,
                       [&] { Api::Worker::onTermination(exception); });
    }

    VariantProgram& program_;
    std::int64_t number_;
  };

  class LatchBlocker final : public Pool::ManagedBlocker {
   public:
    LatchBlocker(const Latch& latch, std::optional<std::chrono::nanoseconds> limit)
        : latch_(latch), limit_(limit) {}
    bool isReleasable() override { return latch_.getCount() == 0; }
    bool block() override {
      if (limit_) {
        hasTimedOut_ = !latch_.await(*limit_);
      } else {
        latch_.await();
      }
      return true;
    }
    [[nodiscard]] bool hasTimedOut() const { return hasTimedOut_; }

   private:
    const Latch& latch_;
    const std::optional<std::chrono::nanoseconds> limit_;
    bool hasTimedOut_ = false;
  };

  // Tasks go on using the pool while its destructor waits for them.
  void closePool() final {
    owner_.reset();
    pool_ = nullptr;
  }

  // clang-format off
  Value onThread(const Call& call) {
    switch (call.expr.op) {
      case Op::joinNewestFirst:
        std::reverse(call.scheduled.begin(), call.scheduled.end());
        return joinAll(std::exchange(call.scheduled, {}));
      case Op::joinOldestFirst: return joinAll(std::exchange(call.scheduled, {}));
      case Op::helpQuiesce: Base::helpQuiesce(); return 0;
      case Op::inForkJoinPool: return truth(Base::inForkJoinPool());
      case Op::getQueuedTaskCount: return Base::getQueuedTaskCount();
      case Op::getSurplusQueuedTaskCount: return Base::getSurplusQueuedTaskCount();
      case Op::peekNextLocalTask: return JobOwner::handleOf(Base::peekNextLocalTask());
      case Op::pollNextLocalTask: return takeBack(Base::pollNextLocalTask());
      case Op::pollTask: return takeBack(Base::pollTask());
      case Op::getPoolIndex: {
        const auto* const worker = Api::Worker::current();
        return worker == nullptr ? -1 : worker->getPoolIndex();
      }
      case Op::managedBlock: {
        const bool isTimed = call.values.size() > 1;
        LatchBlocker blocker(latch(call), isTimed ? std::optional(call.duration()) : std::nullopt);
        Pool::managedBlock(blocker);
        return truth(isTimed && !blocker.hasTimedOut());
      }
      default: throw std::logic_error("NotImplemented");
    }
  }

  static Value onTask(Base& task, const Call& call) {
    switch (call.expr.op) {
      case Op::fork: task.fork(); accept(call); return 0;
      case Op::join: return typed(call.handle()).join();
      case Op::invoke: return typed(call.handle()).invoke();
      case Op::get: return typed(call.handle()).get();
      case Op::timedGet: return typed(call.handle()).get(call.duration());
      case Op::quietlyJoin: task.quietlyJoin(); return 0;
      case Op::quietlyInvoke: task.quietlyInvoke(); return 0;
      case Op::invokeAll: invokeTasks(call); return 0;
      case Op::tryUnfork: return truth(task.tryUnfork());
      case Op::cancel: return truth(task.cancel(false));
      case Op::complete: typed(call.handle()).complete(call.number(1)); return 0;
      case Op::completeExceptionally:
        task.completeExceptionally(
            std::make_exception_ptr(Thrown("Boom" + std::to_string(call.number(1)))));
        return 0;
      case Op::reinitialize: task.reinitialize(); return 0;
      case Op::isDone: return truth(task.isDone());
      case Op::isCancelled: return truth(task.isCancelled());
      case Op::isCompletedNormally: return truth(task.isCompletedNormally());
      case Op::isCompletedAbnormally: return truth(task.isCompletedAbnormally());
      case Op::getException: return kindOf(task.getException());
      default: throw std::logic_error("NotImplemented");
    }
  }

  Value onPool(Pool& pool, const Call& call) {
    switch (call.expr.op) {
      case Op::poolInvoke: {
        const port::Ref<Task> task = refTo(call.handle());
        return pool.invoke(task);
      }
      case Op::poolExecute: pool.execute(refTo(call.handle())); accept(call); return 0;
      case Op::poolSubmit: pool.submit(refTo(call.handle())); accept(call); return call.handle();
      case Op::poolExecuteRunnable:
        pool.execute(callable(call.handle()));
        call.handle().job->accepted = true;
        return 0;
      case Op::poolSubmitCallable: return adopt(call.handle(), pool.submit(callable(call.handle())));
      case Op::poolInvokeAll: return exceptionsOf(call, pool.invokeAll(callables(call)));
      case Op::poolTimedInvokeAll:
        return exceptionsOf(call, pool.invokeAll(callables(call), call.duration()));
      case Op::poolInvokeAny: return pool.invokeAny(callables(call));
      case Op::poolTimedInvokeAny: return pool.invokeAny(callables(call), call.duration());
      case Op::poolShutdown: pool.shutdown(); return 0;
      case Op::poolShutdownNow: pool.shutdownNow(); return 0;
      case Op::poolAwaitTermination: return truth(pool.awaitTermination(call.duration()));
      case Op::poolIsShutdown: return truth(pool.isShutdown());
      case Op::poolIsTerminating: return truth(pool.isTerminating());
      case Op::poolIsTerminated: return truth(pool.isTerminated());
      case Op::poolIsQuiescent: return truth(pool.isQuiescent());
      case Op::poolGetPoolSize: return pool.getPoolSize();
      case Op::poolGetActiveThreadCount: return pool.getActiveThreadCount();
      case Op::poolGetRunningThreadCount: return pool.getRunningThreadCount();
      case Op::poolGetStealCount: return pool.getStealCount();
      case Op::poolGetQueuedTaskCount: return pool.getQueuedTaskCount();
      case Op::poolGetQueuedSubmissionCount: return pool.getQueuedSubmissionCount();
      case Op::poolHasQueuedSubmissions: return truth(pool.hasQueuedSubmissions());
      case Op::poolPollSubmission: return takeBack(pool.pollSubmission());
      case Op::poolDrainTasksTo: return drain(pool, !call.values.empty() && call.number(0) != 0);
      case Op::poolToString: {
        std::string text = pool.toString();
        std::erase(text, ' ');
        return text.substr(text.find('['));
      }
      default: throw std::logic_error("NotImplemented");
    }
  }
  // clang-format on

  std::int64_t onPortOnly(const Call& call) {
    if (call.expr.op == Op::blocking) {
      const std::int64_t most = std::numeric_limits<int>::max();
      const std::int64_t spares = call.values.size() > 1 ? call.number(1) : most;
      Api::blocking([&] { latch(call).await(); },
                    static_cast<int>(std::clamp<std::int64_t>(spares, 0, most)));
      return 0;
    }
    return confine(call, [&] { return runBodies(call); });
  }

  std::int64_t runBodies(const Call& call) {
    const Bodies bodies = callables(call);
    const auto runAt = [&](std::size_t index) { return bodies[index](); };
    const auto plus = [](port::Long left, port::Long right) { return left + right; };
    switch (call.expr.op) {
      case Op::poolInvokeCallable:
        return poolFor(call).invoke(bodies[0]);
      case Op::invokeAllAndWait:
        Base::invokeAllAndWait(tasksOf(call));
        return 0;
      case Op::parallelInvoke: {
        const auto sum = [](auto... results) { return (port::Long(results) + ...).value(); };
        return bodies.size() == 2
                   ? std::apply(sum, Api::parallelInvoke(bodies[0], bodies[1]))
                   : std::apply(sum, Api::parallelInvoke(bodies[0], bodies[1], bodies[2]));
      }
      case Op::parallelFor:
        Api::parallelFor(0, bodies.size(), runAt);
        return 0;
      case Op::parallelReduce:
        return Api::parallelReduce(0, bodies.size(), port::Long(0), runAt, plus).value();
      default: {
        typename Api::TaskGroup group;
        for (const auto& body : bodies) group.fork(body);
        group.join();
        return 0;
      }
    }
  }

  Handle takeBack(port::Ref<Base> task) {
    noteTakenBack(task.get());
    return JobOwner::handleOf(std::move(task));
  }

  int drain(Pool& pool, bool cancels) {
    std::vector<port::Ref<Base>> drained;
    const int count = pool.drainTasksTo(drained);
    for (const port::Ref<Base>& task : drained) {
      noteTakenBack(task.get());
      if (cancels) task->cancel(false);
    }
    return count;
  }

  static port::Ref<Task> refTo(const Handle& handle) { return port::Ref<Task>(&typed(handle)); }

  static void accept(const Call& call) {
    call.handle().job->accepted = true;
    call.scheduled.push_back(call.handle());
  }

  Handle adopt(const Handle& body, port::Ref<Task> future) const {
    body.job->accepted = true;
    return attach(*body.job, std::move(future));
  }

  static std::int64_t joinAll(const std::vector<Handle>& tasks) {
    port::Long sum = 0;
    for (const Handle& task : tasks) sum = sum + typed(task).join();
    return sum.value();
  }

  static std::vector<port::Ref<Task>> tasksOf(const Call& call) {
    std::vector<port::Ref<Task>> tasks;
    for (const Handle& handle : call.handles()) tasks.push_back(refTo(handle));
    return tasks;
  }

  static void invokeTasks(const Call& call) {
    const std::vector<port::Ref<Task>> tasks = tasksOf(call);
    if (tasks.size() == 2) {
      Base::invokeAll(tasks[0], tasks[1]);
    } else {
      Base::invokeAll(tasks);
    }
  }

  std::function<std::int64_t()> callable(const Handle& body) {
    return [this, job = body.job] { return runJob(*job, nullptr); };
  }

  Bodies callables(const Call& call) {
    Bodies bodies;
    for (const Handle& body : call.handles()) bodies.push_back(callable(body));
    return bodies;
  }

  std::string exceptionsOf(const Call& call, const std::vector<port::Ref<Task>>& futures) {
    const std::vector<Handle> bodies = call.handles();
    std::string outcomes = "[";
    std::size_t index = 0;
    for (const port::Ref<Task>& future : futures) {
      if (index > 0) outcomes += ',';
      adopt(bodies[index++], future);
      outcomes += kindOf(future->getException());
    }
    return outcomes + "]";
  }

  std::unique_ptr<Pool> owner_;
  Pool* pool_ = nullptr;
};

}  // namespace forkjoin::scenario
