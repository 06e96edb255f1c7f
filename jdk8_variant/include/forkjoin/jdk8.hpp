// ForkJoinPool in its JDK 8 design (8u472): namespace forkjoin::inline FORKJOIN_BACKEND::jdk8.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/exceptions.hpp>
#include <forkjoin/jdk8/adapters.hpp>
#include <forkjoin/jdk8/completer.hpp>
#include <forkjoin/jdk8/lambdas.hpp>
#include <forkjoin/jdk8/pool.hpp>
#include <forkjoin/jdk8/task.hpp>
#include <forkjoin/jdk8/worker_thread.hpp>
#include <forkjoin/latch.hpp>
#include <forkjoin/mutex.hpp>
#include <forkjoin/thread.hpp>

#include <forkjoin/port/base/epilogue.hpp>
