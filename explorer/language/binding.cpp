// Ties the interpreter to one design. It is compiled for each.
#include FORKJOIN_VARIANT_HEADER

#include "variant_program.hpp"

namespace forkjoin::scenario {
namespace {

namespace fj = forkjoin::FORKJOIN_VARIANT;

struct Api {
  using Pool = fj::ForkJoinPool;
  using Options = fj::PoolOptions;
  using Worker = fj::ForkJoinWorkerThread;
  using TaskBase = fj::ForkJoinTaskBase;
  using Task = fj::ForkJoinTask<std::int64_t>;
  using RecursiveTask = fj::RecursiveTask<std::int64_t>;
  using TaskGroup = fj::TaskGroup;
  static constexpr auto parallelInvoke = fj::parallelInvoke;
  static constexpr auto parallelFor = fj::parallelFor;
  static constexpr auto parallelReduce = fj::parallelReduce;
  static constexpr auto blocking = fj::blocking;
};

#if FORKJOIN_VARIANT_HAS_COMPLETERS
Handle handleOfCompleter(const fj::CountedCompleterBase* completer) {
  if (completer == nullptr) return {};
  return JobOwner::handleOf(port::Ref<port::Counted>(&completer->asTask()));
}

class CompleterTask final : public fj::CountedCompleter<std::int64_t>, public JobOwner {
 public:
  CompleterTask(Program& program, Job& job, CompleterTask* parent)
      : CountedCompleter(parent), JobOwner(program, job) {}

  void compute() override { program_.runJob(job_, this); }

  void onCompletion(CountedCompleterBase* caller) override {
    sim::note("onCompletion", job_.label + "<" + textOf(handleOfCompleter(caller)));
    program_.runSteps(job_.definition->onCompletion, job_, this);
  }

  bool onExceptionalCompletion(std::exception_ptr /*exception*/,
                               CountedCompleterBase* caller) override {
    sim::note("onExceptionalCompletion", job_.label + "<" + textOf(handleOfCompleter(caller)));
    return job_.definition->propagatesExceptions;
  }
};

// Adds completers, tags and the common pool.
class DesignProgram final : public VariantProgram<Api> {
 public:
  using VariantProgram::VariantProgram;

 private:
  void openPool() override {
    Pool::configureCommonPool({.parallelism = scenario().commonParallelism,
                               .handler = [](auto& /*worker*/, const auto& /*exception*/) {},
                               .exact = options().exact});
    VariantProgram::openPool();
  }

  Pool& poolFor(const Call& call) override {
    return call.expr.onCommonPool ? Pool::commonPool() : VariantProgram::poolFor(call);
  }

  Handle newTask(Job& job, port::Counted* completer) override {
    if (!job.definition->completer) return VariantProgram::newTask(job, completer);
    return attach(job,
                  port::make<CompleterTask>(*this, job, static_cast<CompleterTask*>(completer)));
  }

  // clang-format off
  Value callVariant(const Call& call) override {
    if (operation(call.expr.op).group == Group::completer) return onCompleter(call);
    const auto tag = [&](std::size_t at) { return static_cast<std::int16_t>(call.number(at)); };
    const auto task = [&] { return static_cast<Base*>(call.handle().task.get()); };
    switch (call.expr.op) {
      case Op::poolAwaitQuiescence: return truth(poolFor(call).awaitQuiescence(call.duration()));
      case Op::quietlyComplete: task()->quietlyComplete(); return 0;
      case Op::getTag: return task()->getForkJoinTaskTag();
      case Op::setTag: return task()->setForkJoinTaskTag(tag(1));
      case Op::compareAndSetTag: return truth(task()->compareAndSetForkJoinTaskTag(tag(1), tag(2)));
      default: return VariantProgram::callVariant(call);
    }
  }

  static Value onCompleter(const Call& call) {
    auto* const task = dynamic_cast<CompleterTask*>(call.handle().task.get());
    if (task == nullptr) throw Thrown("NotACompleter");
    const auto count = [&](std::size_t at) { return static_cast<int>(call.number(at)); };
    switch (call.expr.op) {
      case Op::getCompleter: return handleOfCompleter(task->getCompleter());
      case Op::getRoot: return handleOfCompleter(task->getRoot());
      case Op::firstComplete: return handleOfCompleter(task->firstComplete());
      case Op::nextComplete: return handleOfCompleter(task->nextComplete());
      case Op::getPendingCount: return task->getPendingCount();
      case Op::compareAndSetPendingCount:
        return truth(task->compareAndSetPendingCount(count(1), count(2)));
      case Op::decrementPendingCountUnlessZero: return task->decrementPendingCountUnlessZero();
      case Op::setPendingCount: task->setPendingCount(count(1)); return 0;
      case Op::addToPendingCount: task->addToPendingCount(count(1)); return 0;
      case Op::tryComplete: task->tryComplete(); return 0;
      case Op::propagateCompletion: task->propagateCompletion(); return 0;
      case Op::quietlyCompleteRoot: task->quietlyCompleteRoot(); return 0;
      case Op::helpComplete: task->helpComplete(count(1)); return 0;
      default: throw std::logic_error("NotImplemented");
    }
  }
  // clang-format on
};
#else
using DesignProgram = VariantProgram<Api>;
#endif

}  // namespace

namespace bindings {
extern constinit const Binding FORKJOIN_VARIANT = {
    [](const Scenario& scenario, const InterpreterOptions& options) -> std::unique_ptr<Program> {
      return std::make_unique<DesignProgram>(scenario, options);
    },
    [](const Job& job) { return static_cast<Api::TaskBase&>(*job.task).isDone(); }};
}  // namespace bindings

}  // namespace forkjoin::scenario
