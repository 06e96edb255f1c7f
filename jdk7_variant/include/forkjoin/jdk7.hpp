// ForkJoinPool in its JDK 7 design (7u161): namespace forkjoin::inline FORKJOIN_BACKEND::jdk7.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/exceptions.hpp>
#include <forkjoin/jdk7/adapters.hpp>
#include <forkjoin/jdk7/lambdas.hpp>
#include <forkjoin/jdk7/pool.hpp>
#include <forkjoin/jdk7/task.hpp>
#include <forkjoin/jdk7/worker_thread.hpp>
#include <forkjoin/latch.hpp>
#include <forkjoin/mutex.hpp>
#include <forkjoin/thread.hpp>

#include <forkjoin/port/base/epilogue.hpp>
