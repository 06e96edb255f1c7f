// Threads, parking and monitors on Relacy.
//
// Time stands still, so no timeout can rescue a lost wake-up: it shows as a deadlock. Permits and
// flags are outside the memory model, and order nothing unless the thread really slept.
#include <forkjoin/port/base/observer.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/memory/block_cache.hpp>
#include <forkjoin/port/memory/counted_word.hpp>

#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace forkjoin::inline checked::port {
namespace {

struct CheckedThread final : ThreadRecord {
  static CheckedThread& of(const ThreadRecord& record) {
    return static_cast<CheckedThread&>(const_cast<ThreadRecord&>(record));
  }

  int seat = -1;
  bool ended = false;
  bool permit = false;
  bool interrupted = false;
  const void* awaitedMonitor = nullptr;
};

// One of Relacy's fixed threads. It runs at most one of ours.
struct Seat {
  Locals locals;
  Runnable body;
  weak::Semaphore bell;
  InternalMutex ending;
  bool taken = false;
  bool awaitsAnEnd = false;
};

struct World {
  std::array<Seat, weak::kThreads> seats;
  std::map<const void*, InternalMutex> monitors;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> singletons;
  bool over = false;
  std::int32_t lastRandom = 0;
};

World* world = nullptr;
void (*mainBody)() = nullptr;

Seat& seatAt(int index) { return world->seats[static_cast<std::size_t>(index)]; }
Seat& ownSeat() { return seatAt(weak::threadIndex()); }
CheckedThread& self() { return CheckedThread::of(currentThread()); }

template <class Condition>
void sleepUntil(Condition holds) {
  while (!holds()) ownSeat().bell.acquire();
}

void wake(const CheckedThread& thread) {
  if (thread.seat >= 0 && !thread.ended) seatAt(thread.seat).bell.release();
}

template <class Condition>
void awaitEnds(Condition holds) {
  ownSeat().awaitsAnEnd = true;
  sleepUntil(holds);
  ownSeat().awaitsAnEnd = false;
}

void runSeat(int index) {
  Seat& seat = seatAt(index);
  if (index == 0) {
    mainBody();
    releaseLocals();
    world->over = true;
    for (Seat& other : world->seats) other.bell.release();
    return;
  }

  // Starting a thread orders what came before it.
  do {
    seat.bell.acquire();
  } while (!seat.taken && !world->over);
  if (!seat.taken) return;

  const Ref<CheckedThread> thread(&self());
  std::exchange(seat.body, {})();
  releaseLocals();
  {
    const std::lock_guard ordersTheEnd(seat.ending);
    thread->ended = true;
  }
  for (Seat& other : world->seats) {
    if (other.awaitsAnEnd) other.bell.release();
  }
}

}  // namespace

bool checkWeakly(void (*body)(), std::uint64_t schedules) {
  mainBody = body;
  const auto create = [] { world = new World(); };
  const auto destroy = [] {
    while (!world->singletons.empty()) {
      const auto last = std::move(world->singletons.back());
      world->singletons.pop_back();
    }
    delete world;
  };
  return weak::check({create, runSeat, destroy}, schedules);
}

Locals& locals() { return ownSeat().locals; }

// The first use of each is on the main thread, before any other has started.
void* findOrCreateSingleton(const void* key, std::shared_ptr<void> (*create)()) {
  for (const auto& [existingKey, instance] : world->singletons) {
    if (existingKey == key) return instance.get();
  }
  std::shared_ptr<void> instance = create();
  return world->singletons.emplace_back(key, std::move(instance)).second.get();
}

Ref<ThreadRecord> newThread() { return make<CheckedThread>(); }

ThreadRecord& currentThread() {
  if (locals().thread == nullptr) {
    Ref<CheckedThread> thread = make<CheckedThread>();
    thread->seat = weak::threadIndex();
    locals().thread = thread.detach();
  }
  return *locals().thread;
}

std::shared_ptr<const ThreadSettings> captureThreadSettings() { return nullptr; }
void setOsName(ThreadRecord& /*thread*/, std::string_view /*name*/) noexcept {}

void startThread(ThreadRecord& thread, Runnable body, std::size_t /*stackSize*/, Site site) {
  weak::setPlace(site);
  Ref<ThreadRecord> threadsOwnCount(&thread);
  int index = 1;
  while (index < weak::kThreads && seatAt(index).taken) ++index;
  weak::require(index < weak::kThreads, "the test needs more threads than there are");

  Seat& seat = seatAt(index);
  seat.taken = true;
  seat.body = std::move(body);
  seat.locals.thread = threadsOwnCount.detach();
  CheckedThread::of(thread).seat = index;
  seat.bell.release();
}

void joinThread(ThreadRecord& thread, Site /*site*/) {
  awaitEnds([&] { return CheckedThread::of(thread).ended; });
  const std::lock_guard orderedAfterTheEnd(seatAt(CheckedThread::of(thread).seat).ending);
}

void reapThread(ThreadRecord& thread) noexcept { joinThread(thread); }
void detachThread(ThreadRecord& /*thread*/) noexcept {}

void park(Long /*nanos*/, Site site) {
  weak::setPlace(site);
  sleepUntil([] { return self().permit || self().interrupted; });
  self().permit = false;
}

void unpark(ThreadRecord& thread, Site /*site*/) {
  CheckedThread::of(thread).permit = true;
  wake(CheckedThread::of(thread));
}

void interrupt(ThreadRecord& thread, Site site) {
  CheckedThread::of(thread).interrupted = true;
  unpark(thread, site);
}

bool isInterrupted(const ThreadRecord& thread, Site /*site*/) {
  return CheckedThread::of(thread).interrupted;
}
bool clearInterrupt(Site /*site*/) { return std::exchange(self().interrupted, false); }

ThreadState inspectThreadState(const ThreadRecord& thread) {
  return CheckedThread::of(thread).ended ? ThreadState::terminated : ThreadState::runnable;
}
ThreadState threadState(const ThreadRecord& thread, Site /*site*/) {
  return inspectThreadState(thread);
}

// No pool ever counts as settled, so each has to terminate by itself.
std::optional<std::uint64_t> parkTicket(const ThreadRecord& /*thread*/) { return std::nullopt; }
void awaitCondition(const std::function<bool()>& holds, Site /*site*/) { awaitEnds(holds); }

bool askWorkerToTidy() noexcept { return false; }
void yield(Site /*site*/) { weak::yield(); }
void waitForUnpin(unsigned /*attempt*/) noexcept { weak::yield(); }
Long nanoTime(Site /*site*/) { return 1; }
Int nextRandom(RandomUse /*use*/, Site /*site*/) { return ++world->lastRandom; }
int availableProcessors() { return 2; }

void reportUncaught(const std::string& /*threadName*/,
                    const std::exception_ptr& /*exception*/) noexcept {
  weak::require(false, "an exception ended a thread");
}

PoolWatch::PoolWatch(const std::function<PoolSnapshot()>& /*snapshot*/) {}
PoolWatch::~PoolWatch() = default;

bool allowsRepair(const vocabulary::Deed& /*deed*/) { return true; }

Synchronized::Synchronized(const Object& object, Site site) : address_(&object), site_(site) {
  weak::setPlace(site);
  world->monitors[address_].lock();
}
Synchronized::Synchronized(Lock& lock, Site site)
    : Synchronized(static_cast<const Object&>(lock), site) {}
Synchronized::~Synchronized() { world->monitors[address_].unlock(); }

void Synchronized::notifyAll(Site /*site*/) {
  for (Seat& seat : world->seats) {
    if (seat.locals.thread == nullptr) continue;
    CheckedThread& thread = CheckedThread::of(*seat.locals.thread);
    if (thread.awaitedMonitor != address_) continue;
    thread.awaitedMonitor = nullptr;
    seat.bell.release();
  }
}

bool Synchronized::waitQuietly(Long /*nanos*/, Site site) {
  weak::setPlace(site);
  self().awaitedMonitor = address_;
  world->monitors[address_].unlock();
  sleepUntil([] { return self().awaitedMonitor == nullptr || self().interrupted; });
  world->monitors[address_].lock();
  return std::exchange(self().awaitedMonitor, nullptr) == nullptr || !clearInterrupt();
}

}  // namespace forkjoin::inline checked::port
