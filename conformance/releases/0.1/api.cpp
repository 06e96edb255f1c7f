// The public API of 0.1, as declarations that must go on compiling. None of it runs.
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/sim/step.hpp>
#include <forkjoin/snapshot.hpp>
#ifdef FORKJOIN_SIM
#include <forkjoin/explore.hpp>
#include <forkjoin/trace.hpp>
#endif

#include "pins.hpp"

// NOLINTBEGIN(google-build-using-namespace, readability-duplicate-include)
namespace pins {

using namespace forkjoin;
using std::exception_ptr;
using std::int16_t;
using std::int32_t;
using std::int64_t;
using std::optional;
using std::size_t;
using std::string;
using std::string_view;
using std::uint64_t;
using std::vector;
using Time = std::chrono::milliseconds;
using Callables = vector<int (*)()>;

struct MoveOnlyCallable {
  std::unique_ptr<int> held;
  int operator()() const { return *held; }
};

static_assert(isException<CancellationException, std::runtime_error>);
static_assert(isException<ExecutionException, std::runtime_error>);
static_assert(isException<ExecutionException, std::nested_exception>);
static_assert(isException<TimeoutException, std::runtime_error>);
static_assert(isException<InterruptedException, std::runtime_error>);
static_assert(isException<RejectedExecutionException, std::runtime_error>);
static_assert(isException<NotInPoolException, std::logic_error>);
static_assert(std::default_initializable<std::tuple<CancellationException, ExecutionException,
                                                    TimeoutException, InterruptedException>>);
METHOD(ExecutionException, getCause, exception_ptr() const);

FUNCTION(availableProcessors, int());
static_assert(inOrder<Thread::State>({Thread::State::unstarted, Thread::State::runnable,
                                      Thread::State::waiting, Thread::State::terminated}));
static_assert(std::movable<Thread> && std::equality_comparable<Thread>);
FUNCTION(Thread::currentThread, Thread());
METHOD(Thread, getName, string() const);
METHOD(Thread, setName, void(string) const);
GIVES(Thread, Thread(MoveOnlyCallable()));
GIVES(void, any<const Thread&>().join());
GIVES(void, any<const Thread&>().interrupt());
GIVES(bool, any<const Thread&>().isInterrupted());
GIVES(Thread::State, any<const Thread&>().getState());
GIVES(bool, any<const Thread&>().isAlive());
GIVES(bool, Thread::interrupted());
GIVES(void, Thread::sleep(Time()));
GIVES(void, Thread::yield());

GIVES(void, Latch(2).countDown());
GIVES(void, Latch().countDown());
GIVES(int, any<const Latch&>().getCount());
GIVES(void, any<const Latch&>().await());
GIVES(bool, any<const Latch&>().await(Time()));
GIVES(bool, any<const Latch&>().await(std::chrono::duration<double>()));
GIVES(void, any<const Latch&>().awaitUninterruptibly());
GIVES(void, Mutex().lock());
GIVES(bool, Mutex().try_lock());
GIVES(void, Mutex().unlock());

FIELDS(QueueSnapshot, .index = Only<int>(), .base = Only<int32_t>(), .top = Only<int32_t>(),
       .capacity = Only<int32_t>(), .emptySlots = Only<int>(), .pendingTasks = Only<int>(),
       .hasOwner = Only<bool>(), .ownerName = Only<string>(), .ownerState = Only<Thread::State>(),
       .isParking = Only<bool>(), .isRunningStolenTask = Only<bool>(), .isJoining = Only<bool>());
METHOD(QueueSnapshot, size, int32_t() const);
FIELDS(PoolSnapshot, .name = Only<string>(), .parallelism = Only<int>(), .ctl = Only<int64_t>(),
       .activeCount = Only<int>(), .totalCount = Only<int>(), .isShutdown = Only<bool>(),
       .isStopping = Only<bool>(), .idleStack = Only<vector<int>>(),
       .queues = Only<vector<QueueSnapshot>>(), .design = Only<port::Design>());
static_assert(inOrder<port::Design>({port::Design::jdk7, port::Design::jdk8}));
METHOD(PoolSnapshot, hasStrandedWork, bool() const);
METHOD(PoolSnapshot, brokenInvariants, vector<string>() const);
METHOD(PoolSnapshot, toString, string() const);

namespace seven {
using namespace forkjoin::jdk7;
#include "both_designs.inc"
}  // namespace seven

namespace eight {
using namespace forkjoin::jdk8;
#include "both_designs.inc"

METHOD(Base, quietlyComplete, void());
METHOD(Base, getForkJoinTaskTag, int16_t() const);
METHOD(Base, setForkJoinTaskTag, int16_t(int16_t));
METHOD(Base, compareAndSetForkJoinTaskTag, bool(int16_t, int16_t));
FIELDS(CommonPoolOptions, .parallelism = Only<optional<int>>(),
       .factory = Only<ForkJoinWorkerThreadFactory>(), .handler = Only<UncaughtExceptionHandler>(),
       .stackSize = Only<size_t>(), .exact = Only<optional<bool>>());
FUNCTION(Pool::commonPool, Pool&());
FUNCTION(Pool::getCommonPoolParallelism, int());
FUNCTION(Pool::configureCommonPool, void(CommonPoolOptions));
GIVES(bool, any<Pool&>().awaitQuiescence(Time()));

using Completer = CountedCompleterBase;
METHOD(Completer, asTask, Base&() const);
METHOD(Completer, getCompleter, Completer*() const);
METHOD(Completer, getRoot, Completer*());
METHOD(Completer, getPendingCount, int() const);
METHOD(Completer, setPendingCount, void(int));
METHOD(Completer, addToPendingCount, void(int));
METHOD(Completer, compareAndSetPendingCount, bool(int, int));
METHOD(Completer, decrementPendingCountUnlessZero, int());
METHOD(Completer, tryComplete, void());
METHOD(Completer, propagateCompletion, void());
METHOD(Completer, firstComplete, Completer*());
METHOD(Completer, nextComplete, Completer*());
METHOD(Completer, quietlyCompleteRoot, void());
METHOD(Completer, helpComplete, void(int));

struct OwnCompleter : CountedCompleter<int> {
  OwnCompleter() { liveAsLongAsCompleter(); }
  explicit OwnCompleter(Completer* parent) : CountedCompleter(parent, 1) {}
  explicit OwnCompleter(const Ref<OwnCompleter>& parent) : CountedCompleter(parent, 1) {}
  void compute() override;
  void onCompletion(Completer* caller) override;
  bool onExceptionalCompletion(exception_ptr exception, Completer* caller) override;
  void complete(int value) override;
  void setRawResult(int value) override;
  int* rawResult() override;
};
static_assert(!std::is_abstract_v<OwnCompleter>);
static_assert(std::derived_from<CountedCompleter<>, ForkJoinTask<void>>);
}  // namespace eight

#ifdef FORKJOIN_SIM

using OnStep = std::function<void(const sim::Step&, const sim::Simulation&)>;
FIELDS(ExploreOptions, .schedules = Only<uint64_t>(), .seed = Only<uint64_t>(),
       .preemptions = Only<optional<int>>(), .replay = Only<string>(), .eagerClock = Only<bool>(),
       .checkPools = Only<bool>(), .shrink = Only<bool>(), .maxSteps = Only<uint64_t>(),
       .settings = Only<sim::Settings>(), .onStep = Only<OnStep>());
FIELDS(Finding, .kind = Only<Finding::Kind>(), .message = Only<string>());
static_assert(inOrder<Finding::Kind>({Finding::Kind::deadlock, Finding::Kind::livelock,
                                      Finding::Kind::exception, Finding::Kind::lostTask,
                                      Finding::Kind::strandedTask, Finding::Kind::ranTwice,
                                      Finding::Kind::brokenInvariant,
                                      Finding::Kind::unexpectedOutcome}));
FIELDS(ExploreReport, .schedules = Only<uint64_t>(), .steps = Only<uint64_t>(),
       .exhausted = Only<bool>(), .finding = Only<optional<Finding>>(),
       .explanation = Only<string>(), .token = Only<string>(), .seed = Only<uint64_t>());
METHOD(ExploreReport, failed, bool() const);
METHOD(ExploreReport, summary, string() const);
using Body = std::function<void()>;
using SubjectMaker = std::function<std::unique_ptr<ExploreSubject>()>;
FUNCTION(toString, const char*(Finding::Kind));
FUNCTION(explore, ExploreReport(const ExploreOptions&, const Body&));
FUNCTION(exploreSubject, ExploreReport(const ExploreOptions&, const SubjectMaker&));
FUNCTION(seedOfToken, uint64_t(const string&));

struct OwnSubject : ExploreSubject {
  void run() override;
  optional<Finding> check(const sim::Simulation& simulation) override;
  void close() override;
  [[nodiscard]] bool excuses(const PoolSnapshot& pool) const override;
  [[nodiscard]] vector<string> context() const override;
};
static_assert(!std::is_abstract_v<OwnSubject>);

using Traces = vector<const Trace*>;
static_assert(Trace::kMaxSteps >= 250'000);
GIVES(Trace, Trace("title"));
GIVES(void, labelTask(any<jdk8::ForkJoinTaskBase&>(), string_view()));
GIVES(void, writeHtml(any<std::ostream&>(), Traces()));
METHOD(Trace, recorder, OnStep());
METHOD(Trace, setOutcome, void(string_view));
METHOD(Trace, isTooLong, bool() const);
FUNCTION(writeNarrative, void(std::ostream&, const Trace&));
FUNCTION(writeSummary, void(std::ostream&, const Trace&));
FUNCTION(writeJson, void(std::ostream&, const Trace&));
FUNCTION(writeHtml, void(std::ostream&, const Traces&, string_view));
FUNCTION(writePerfetto, void(std::ostream&, const Traces&));

namespace simulated {
using namespace forkjoin::sim;
FIELDS(Settings, .initialCapacity = Only<optional<int32_t>>(),
       .maximumCapacity = Only<optional<int32_t>>(), .processors = Only<int>(),
       .maxLiveThreads = Only<size_t>());
static_assert(inOrder<Readiness>({Readiness::ready, Readiness::timed, Readiness::parked,
                                  Readiness::blocked}));
FIELDS(ThreadStatus, .number = Only<int>(), .readiness = Only<Readiness>(),
       .deadline = Only<int64_t>(), .isWorker = Only<bool>(), .source = Only<SourceLine>());
FIELDS(Uncaught, .threadName = Only<string>(), .exception = Only<exception_ptr>(),
       .onWorker = Only<bool>());
FIELDS(Label, .object = Only<Name>(), .text = Only<string>());
METHOD(Simulation, run, bool(Scheduler&, Body));
METHOD(Simulation, now, int64_t() const);
METHOD(Simulation, advanceClockTo, void(int64_t));
METHOD(Simulation, stepCount, uint64_t() const);
METHOD(Simulation, liveThreads, vector<ThreadStatus>() const);
METHOD(Simulation, threadName, string(int) const);
METHOD(Simulation, describeWait, string(int) const);
METHOD(Simulation, pools, vector<PoolSnapshot>() const);
METHOD(Simulation, uncaughtExceptions, const vector<Uncaught>&() const);
METHOD(Simulation, labels, const vector<Label>&() const);
GIVES(Simulation, Simulation());
GIVES(Simulation, Simulation(Settings()));
GIVES(void, note(string_view(), string_view()));
FUNCTION(label, void(port::Identity, string_view));
FUNCTION(failNextStart, void());
FUNCTION(currentThreadNumber, int());

struct OwnScheduler : Scheduler {
  int pick(std::span<const ThreadStatus> liveThreads) override;
  void onStep(const Step& step) override;
  int32_t random(int thread, string_view kind) override;
  int64_t time(int64_t virtualNow) override;
  bool wakesSpuriously() override;
};
static_assert(!std::is_abstract_v<OwnScheduler> && Scheduler::kStop == -1);

static_assert(inOrder<Op>({Op::ld,      Op::st,    Op::ldv,    Op::stv,    Op::str,    Op::cas,
                           Op::xchg,    Op::add,   Op::lock,   Op::unlock, Op::notify, Op::wait,
                           Op::wake,    Op::start, Op::begin,  Op::end,    Op::join,   Op::await,
                           Op::yield,   Op::park,  Op::unpark, Op::intr,   Op::isintr, Op::clrintr,
                           Op::blocked, Op::time,  Op::rand,   Op::note}));
static_assert(static_cast<char>(Kind::thread) == 'T' && static_cast<char>(Kind::pool) == 'p' &&
              static_cast<char>(Kind::queue) == 'q' && static_cast<char>(Kind::registry) == 'r' &&
              static_cast<char>(Kind::array) == 'a' && static_cast<char>(Kind::task) == 't' &&
              static_cast<char>(Kind::other) == 'o');
FIELDS(Name, .kind = Only<Kind>(), .number = Only<int32_t>());
METHOD(Name, isNull, bool() const);
static_assert(std::equality_comparable<Name>);
static_assert(inOrder<Value::Type>({Value::Type::absent, Value::Type::number,
                                    Value::Type::object}));
FIELDS(Value, .type = Only<Value::Type>(), .number = Only<int64_t>(), .object = Only<Name>());
FIELDS(SourceLine, .file = Only<const char*>(), .line = Only<int>(),
       .function = Only<const char*>());
using Values = std::array<Value, 2>;
FIELDS(Step, .thread = Only<int>(), .op = Only<Op>(), .object = Only<Name>(),
       .field = Only<const char*>(), .index = Only<int32_t>(), .kind = Only<const char*>(),
       .values = Only<Values>(), .result = Only<const char*>(), .text = Only<string_view>(),
       .source = Only<SourceLine>(), .time = Only<int64_t>());
FUNCTION(sim::toString, const char*(Op));
FUNCTION(sim::toString, string(Name));
FUNCTION(sim::toString, string(const Step&));
FUNCTION(sim::toString, string(const SourceLine&));
FUNCTION(sim::appendTo, void(string&, const Step&));
}  // namespace simulated

#endif

}  // namespace pins
// NOLINTEND(google-build-using-namespace, readability-duplicate-include)
