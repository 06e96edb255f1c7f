#include "checker.hpp"

#include <iostream>
#include <memory>

namespace weak {
namespace {

// Before Relacy's macros take these names.
constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr auto kAcquire = std::memory_order_acquire;
constexpr auto kRelease = std::memory_order_release;
constexpr auto kAcquireRelease = std::memory_order_acq_rel;

}  // namespace
}  // namespace weak

#include <relacy/relacy.hpp>
#undef new
#undef delete

// Relacy's replacements are inline, and have to exist for the other translation units too.
[[gnu::used]] void* (*const relacyNew)(std::size_t) = ::operator new;
[[gnu::used]] void (*const relacyDelete)(void*) = ::operator delete;

namespace weak {
namespace {

using RelacyWord = rl::atomic<std::uint64_t>;
using RelacyData = rl::var<int>;
using RelacySemaphore = rl::semaphore<Semaphore>;

std::array<Place, kThreads> places;
const Program* currentProgram = nullptr;

rl::debug_info here() {
  const Place& place = places[static_cast<std::size_t>(threadIndex())];
  return {place.function, place.file, static_cast<unsigned>(place.line)};
}

rl::memory_order translate(std::memory_order order) {
  if (order == kRelaxed) return rl::mo_relaxed;
  if (order == kAcquire) return rl::mo_acquire;
  if (order == kRelease) return rl::mo_release;
  return order == kAcquireRelease ? rl::mo_acq_rel : rl::mo_seq_cst;
}

struct Suite : rl::test_suite<Suite, kThreads> {
  static void before() { currentProgram->before(); }
  static void thread(unsigned index) { currentProgram->thread(static_cast<int>(index)); }
  static void after() { currentProgram->after(); }
};

}  // namespace

void setPlace(Place place) { places[static_cast<std::size_t>(threadIndex())] = place; }
int threadIndex() { return rl::ctx().threadx_->index_; }
void yield() { rl::yield(1, here()); }
void fence(std::memory_order order) { rl::atomic_thread_fence(translate(order), here()); }

void require(bool holds, const char* complaint) {
  if (!holds) rl::ctx().fail_test(complaint, rl::test_result_user_assert_failed, here());
}

Word::Word(std::uint64_t initial) {
  std::construct_at(&as<RelacyWord>())->store(initial, rl::mo_relaxed, here());
}
Word::~Word() { std::destroy_at(&as<RelacyWord>()); }

std::uint64_t Word::load(std::memory_order order) const {
  return as<RelacyWord>().load(translate(order), here());
}
void Word::store(std::uint64_t value, std::memory_order order) {
  as<RelacyWord>().store(value, translate(order), here());
}
std::uint64_t Word::exchange(std::uint64_t value, std::memory_order order) {
  return as<RelacyWord>().exchange(value, translate(order), here());
}
std::uint64_t Word::fetchAdd(std::uint64_t delta, std::memory_order order) {
  return as<RelacyWord>().fetch_add(delta, translate(order), here());
}
bool Word::compareExchange(std::uint64_t& expected, std::uint64_t desired,
                           std::memory_order order) {
  return as<RelacyWord>().compare_exchange_strong(expected, desired, translate(order), here());
}

Data::Data(int initial) {
  std::construct_at(&as<RelacyData>());
  write(initial);
}
Data::~Data() {
  write(0);  // so that a read that is not ordered before the destruction is a race
  std::destroy_at(&as<RelacyData>());
}
int Data::read() const { return as<RelacyData>()(here()).load(); }
void Data::write(int value) { as<RelacyData>()(here()).store(value); }

Semaphore::Semaphore(unsigned count) {
  std::construct_at(&as<RelacySemaphore>())->init(false, count, INT_MAX, here());
}
Semaphore::~Semaphore() {
  as<RelacySemaphore>().deinit(here());
  std::destroy_at(&as<RelacySemaphore>());
}
void Semaphore::acquire() { as<RelacySemaphore>().wait(false, false, here()); }
void Semaphore::release() { as<RelacySemaphore>().signal(here()); }

bool check(const Program& program, std::uint64_t schedules) {
  currentProgram = &program;
  rl::test_params parameters;
  parameters.iteration_count = schedules;
  parameters.execution_depth_limit = 200'000;
  std::ostream discarded(nullptr);
  parameters.progress_stream = &discarded;
  return rl::simulate<Suite>(parameters);
}

}  // namespace weak
