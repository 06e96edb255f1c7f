// What the two designs share. api.cpp includes this once for each.
using Base = ForkJoinTaskBase;
using Pool = ForkJoinPool;
using WorkerThread = ForkJoinWorkerThread;
using Typed = ForkJoinTask<int>;
using Tasks = vector<Ref<Base>>;
using Futures = vector<Ref<Typed>>;

struct OwnTask : Typed {
  explicit OwnTask(int argument);
  bool exec() override;
  bool cancel(bool mayInterruptIfRunning) override;
  void completeExceptionally(exception_ptr exception) override;
  void reinitialize() override;
  bool tryUnfork() override;
  void complete(int value) override;
  void setRawResult(int value) override;
  int* rawResult() override;
};
struct OwnRecursiveTask : RecursiveTask<int> {
  int compute() override;
};
struct OwnAction : RecursiveAction {
  void compute() override;
  void complete() override;
  void setRawResult() override;
};
struct OwnWorker : WorkerThread {
  explicit OwnWorker(Pool& pool) : ForkJoinWorkerThread(pool) {}
  ~OwnWorker() override;
  void onStart() override;
  void onTermination(exception_ptr exception) override;
  void run() override;
};
struct OwnBlocker : Pool::ManagedBlocker {
  bool block() override;
  bool isReleasable() override;
};
static_assert(areConcrete<OwnTask, OwnRecursiveTask, OwnAction, OwnWorker, OwnBlocker>);
static_assert(std::derived_from<RecursiveTask<int>, Typed> && std::derived_from<Typed, Base>);
static_assert(std::derived_from<WorkerThread, Thread> && std::same_as<Typed::Result, int>);

static_assert(std::regular<Ref<Base>> && std::convertible_to<Ref<OwnTask>, Ref<Base>>);
static_assert(std::convertible_to<std::nullptr_t, Ref<Base>> && std::regular<PoolView>);
GIVES(Ref<OwnTask>, make<OwnTask>(1));
GIVES(Ref<Base>, Ref<Base>(any<Base*>()));
GIVES(Base*, Ref<Base>().get());
GIVES(Base&, *Ref<Base>());
GIVES(void, Ref<Base>()->fork());
GIVES(void, Ref<Base>().reset());
GIVES(bool, !Ref<Base>());
GIVES(bool, Ref<Base>() == nullptr);
GIVES(bool, Ref<Base>() == any<Base*>());
GIVES(size_t, std::hash<Ref<Base>>()(Ref<Base>()));
GIVES(Pool&, *PoolView());
GIVES(void, PoolView()->shutdown());
GIVES(bool, !PoolView());
GIVES(bool, PoolView() == any<Pool*>());

METHOD(Base, fork, void());
METHOD(Base, join, void());
METHOD(Base, invoke, void());
METHOD(Base, get, void());
METHOD(Base, quietlyJoin, void());
METHOD(Base, quietlyInvoke, void());
METHOD(Base, isDone, bool() const);
METHOD(Base, isCancelled, bool() const);
METHOD(Base, isCompletedAbnormally, bool() const);
METHOD(Base, isCompletedNormally, bool() const);
METHOD(Base, getException, exception_ptr() const);
METHOD(Base, cancel, bool(bool));
METHOD(Base, completeExceptionally, void(exception_ptr));
METHOD(Base, reinitialize, void());
METHOD(Base, tryUnfork, bool());
FUNCTION(Base::helpQuiesce, void());
FUNCTION(Base::getPool, PoolView());
FUNCTION(Base::inForkJoinPool, bool());
FUNCTION(Base::getQueuedTaskCount, int());
FUNCTION(Base::getSurplusQueuedTaskCount, int());
FUNCTION(Base::peekNextLocalTask, Ref<Base>());
FUNCTION(Base::pollNextLocalTask, Ref<Base>());
FUNCTION(Base::pollTask, Ref<Base>());
METHOD(Typed, join, int());
METHOD(Typed, invoke, int());
METHOD(Typed, get, int());
METHOD(Typed, take, int());
METHOD(Typed, getRawResult, int());
METHOD(Typed, complete, void(int));
METHOD(Typed, setRawResult, void(int));
METHOD(RecursiveAction, take, void());
METHOD(RecursiveAction, getRawResult, void());
METHOD(RecursiveAction, complete, void());
GIVES(bool, Ref<Base>()->cancel());
GIVES(void, Ref<Base>()->get(Time()));
GIVES(int, Ref<Typed>()->get(Time()));
GIVES(void, Base::invokeAll(Ref<Base>(), Ref<Typed>()));
GIVES(void, Base::invokeAll(Ref<Base>(), any<Base*>(), Ref<Base>()));
GIVES(Tasks&, Base::invokeAll(any<Tasks&>()));
GIVES(Futures, Base::invokeAll(Futures()));
GIVES(void, Base::invokeAllAndWait(Ref<Base>(), Ref<Typed>()));
GIVES(void, Base::invokeAllAndWait(Tasks()));
GIVES(Ref<Typed>, Base::adapt(MoveOnlyCallable()));
GIVES(Ref<ForkJoinTask<string>>, Base::adapt(MoveOnlyCallable(), string()));

static_assert(std::same_as<ForkJoinWorkerThreadFactory, std::function<Ref<WorkerThread>(Pool&)>>);
static_assert(std::same_as<Pool::ForkJoinWorkerThreadFactory, ForkJoinWorkerThreadFactory>);
static_assert(
    std::same_as<UncaughtExceptionHandler, std::function<void(WorkerThread&, exception_ptr)>>);
FUNCTION(WorkerThread::current, WorkerThread*());
METHOD(WorkerThread, getPool, PoolView() const);
METHOD(WorkerThread, getPoolIndex, int() const);
METHOD(WorkerThread, getUncaughtExceptionHandler, const UncaughtExceptionHandler&() const);
METHOD(WorkerThread, setUncaughtExceptionHandler, void(UncaughtExceptionHandler));

FIELDS(PoolOptions, .parallelism = Only<int>(), .asyncMode = Only<bool>(),
       .factory = Only<ForkJoinWorkerThreadFactory>(), .handler = Only<UncaughtExceptionHandler>(),
       .stackSize = Only<size_t>(), .exact = Only<bool>());
METHOD(Pool, execute, void(Ref<Base>));
FUNCTION(Pool::managedBlock, void(Pool::ManagedBlocker&));
METHOD(Pool, getFactory, const ForkJoinWorkerThreadFactory&() const);
METHOD(Pool, getUncaughtExceptionHandler, const UncaughtExceptionHandler&() const);
METHOD(Pool, getParallelism, int() const);
METHOD(Pool, getPoolSize, int() const);
METHOD(Pool, getRunningThreadCount, int() const);
METHOD(Pool, getActiveThreadCount, int() const);
METHOD(Pool, getQueuedSubmissionCount, int() const);
METHOD(Pool, getAsyncMode, bool() const);
METHOD(Pool, isExact, bool() const);
METHOD(Pool, isQuiescent, bool() const);
METHOD(Pool, hasQueuedSubmissions, bool() const);
METHOD(Pool, isShutdown, bool() const);
METHOD(Pool, isTerminating, bool() const);
METHOD(Pool, isTerminated, bool() const);
METHOD(Pool, getStealCount, int64_t() const);
METHOD(Pool, getQueuedTaskCount, int64_t() const);
METHOD(Pool, toString, string() const);
METHOD(Pool, snapshot, PoolSnapshot() const);
METHOD(Pool, pollSubmission, Ref<Base>());
METHOD(Pool, drainTasksTo, int(Tasks&));
METHOD(Pool, shutdown, void());
METHOD(Pool, shutdownNow, Tasks());
GIVES(Pool, Pool(2));
GIVES(Pool, Pool(PoolOptions()));
GIVES(int, Pool().invoke(Ref<Typed>()));
GIVES(int, Pool().invoke(any<const Ref<Typed>&>()));
GIVES(void, Pool().invoke(Ref<Base>()));
GIVES(void, Pool().execute(MoveOnlyCallable()));
GIVES(Ref<OwnTask>, Pool().submit(Ref<OwnTask>()));
GIVES(Ref<Typed>, Pool().submit(MoveOnlyCallable()));
GIVES(Ref<ForkJoinTask<string>>, Pool().submit(MoveOnlyCallable(), string()));
GIVES(Futures, Pool().invokeAll(Callables()));
GIVES(Futures, Pool().invokeAll(Callables(), Time()));
GIVES(int, Pool().invokeAny(Callables()));
GIVES(int, Pool().invokeAny(Callables(), Time()));
GIVES(bool, Pool().awaitTermination(Time()));
GIVES(void, Pool::newTaskFor(MoveOnlyCallable(), 1)->run());
