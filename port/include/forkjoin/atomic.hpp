// Shared variables that the explorer can see.
//
//   Atomic<T>  has the interface of `std::atomic<T>`. Under the explorer each access is a step.
//   Plain<T>   has `get()`, `set(value)` and `update(change)`, and is for data that something else
//              must order. Under the explorer two accesses that nothing orders, one of them a
//              write, are a data race.
//
// Either takes a name, as a second argument or by `setName`, for reports and traces. Natively they
// are a `std::atomic<T>` and a `T`.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>

#ifdef FORKJOIN_SIM
#include <forkjoin/sim/variables.hpp>
#else
#include <forkjoin/port/native/variables.hpp>
#endif

#include <forkjoin/port/base/epilogue.hpp>
