// The operations that a scenario can use. docs/tools/scenarios.md says what each one does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace forkjoin::scenario {

enum class Op : std::uint8_t {
  // Control.
  sequence,
  branch,
  loop,
  let,
  attempt,
  expect,
  raise,
  create,
  createChild,
  self,
  callBase,

  // Arithmetic.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bitAnd,
  bitOr,
  bitXor,
  shiftLeft,
  shiftRight,
  equal,
  less,

  // What the scenario itself has seen.
  timesRun,
  ranHere,
  factoryCalls,

  // Tasks.
  fork,
  join,
  invoke,
  get,
  timedGet,
  quietlyJoin,
  quietlyInvoke,
  invokeAll,
  joinNewestFirst,
  joinOldestFirst,
  tryUnfork,
  cancel,
  complete,
  completeExceptionally,
  reinitialize,
  isDone,
  isCancelled,
  isCompletedNormally,
  isCompletedAbnormally,
  getException,
  quietlyComplete,
  getTag,
  setTag,
  compareAndSetTag,

  // The calling thread's queue.
  helpQuiesce,
  inForkJoinPool,
  getQueuedTaskCount,
  getSurplusQueuedTaskCount,
  peekNextLocalTask,
  pollNextLocalTask,
  pollTask,
  getPoolIndex,

  // Completers.
  getCompleter,
  getRoot,
  getPendingCount,
  setPendingCount,
  addToPendingCount,
  compareAndSetPendingCount,
  decrementPendingCountUnlessZero,
  tryComplete,
  propagateCompletion,
  firstComplete,
  nextComplete,
  quietlyCompleteRoot,
  helpComplete,

  // Pools.
  poolInvoke,
  poolExecute,
  poolSubmit,
  poolExecuteRunnable,
  poolSubmitCallable,
  poolInvokeAll,
  poolInvokeAny,
  poolShutdown,
  poolShutdownNow,
  poolAwaitTermination,
  poolAwaitQuiescence,
  poolIsShutdown,
  poolIsTerminating,
  poolIsTerminated,
  poolIsQuiescent,
  poolGetPoolSize,
  poolGetActiveThreadCount,
  poolGetRunningThreadCount,
  poolGetStealCount,
  poolGetQueuedTaskCount,
  poolGetQueuedSubmissionCount,
  poolHasQueuedSubmissions,
  poolPollSubmission,
  poolDrainTasksTo,
  poolToString,

  // Threads and latches.
  start,
  joinThread,
  interrupt,
  interruptSelf,
  interruptRunner,
  interrupted,
  sleep,
  countDown,
  await,
  awaitUninterruptibly,
  managedBlock,

  // The pool's timed calls on several callables.
  poolTimedInvokeAll,
  poolTimedInvokeAny,

  // What the port adds to Java's API.
  poolInvokeCallable,
  invokeAllAndWait,
  parallelInvoke,
  parallelFor,
  parallelReduce,
  taskGroup,
  blocking,

  // Leaves, which a file writes as a bare number or string. They have no entry in operations().
  number,
  duration,
  variable,
  sharedTask,
  name,
};

inline constexpr std::size_t kOperationCount = static_cast<std::size_t>(Op::number);

enum class Group : std::uint8_t {
  control,
  arithmetic,
  observation,
  task,
  localQueue,
  completer,
  pool,
  thread,
  portOnly
};

// `anyTask` may be one of the pool's own tasks, whose result a scenario cannot read.
enum class Type : std::uint8_t { number, task, anyTask, word };

struct Operation {
  Op op;
  std::string_view name;
  Group group;
  // A letter for each argument. `*` repeats the letter before it and `?` makes it optional.
  //   n number     t task         a any task   x any value   s step
  //   d duration   l latch        h thread     v variable    o outcome
  //   D task definition, whose arguments follow              C definition without parameters
  std::string_view arguments;
  Type result;
  bool jdk8Only = false;
};

// In the order of Op.
std::span<const Operation> operations();

inline const Operation& operation(Op op) { return operations()[static_cast<std::size_t>(op)]; }

}  // namespace forkjoin::scenario
