// What the manual of 0.1 shows, as declarations that must go on compiling. None of it runs.
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>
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

FIELDS(ExploreOptions, .schedules = Only<uint64_t>(), .seed = Only<uint64_t>(),
       .preemptions = Only<optional<int>>(), .replay = Only<string>(), .eagerClock = Only<bool>(),
       .checkPools = Only<bool>(), .shrink = Only<bool>(), .onStep = any<Trace&>().recorder());
using Report = decltype(explore(ExploreOptions(), std::function<void()>()));
GIVES(optional<Finding>, Report::finding);
GIVES(string, Report::token);
METHOD(Report, failed, bool() const);
METHOD(Report, summary, string() const);
FIELDS(Finding, .kind = Only<Finding::Kind>(), .message = Only<string>());

using Traces = vector<const Trace*>;
GIVES(Trace, Trace("title"));
GIVES(void, labelTask(any<jdk8::ForkJoinTaskBase&>(), string_view()));
GIVES(void, sim::note(string_view(), string_view()));
GIVES(void, writeHtml(any<std::ostream&>(), Traces()));
METHOD(Trace, setOutcome, void(string_view));
METHOD(Trace, isTooLong, bool() const);
FUNCTION(writeNarrative, void(std::ostream&, const Trace&));
FUNCTION(writeSummary, void(std::ostream&, const Trace&));
FUNCTION(writeJson, void(std::ostream&, const Trace&));
FUNCTION(writeHtml, void(std::ostream&, const Traces&, string_view));
FUNCTION(writePerfetto, void(std::ostream&, const Traces&));

#endif

}  // namespace pins
// NOLINTEND(google-build-using-namespace, readability-duplicate-include)
