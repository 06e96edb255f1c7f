#include <forkjoin/thread.hpp>

#include <forkjoin/port/base/process.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <mutex>
#include <stdexcept>

namespace forkjoin::inline FORKJOIN_BACKEND {
namespace port {
namespace {
constinit NeverDestroyed<std::mutex> lastingSettingsMutex;
}

constinit unsigned forkDepth = 0;
constinit std::mutex& settingsMutex = lastingSettingsMutex.value;

std::string ThreadRecord::name() const {
  const std::lock_guard lock(settingsMutex);
  return name_;
}

void ThreadRecord::setName(std::string name, std::string_view osName) {
  const std::lock_guard lock(settingsMutex);
  name_.swap(name);
  setOsName(*this, osName);
}

void releaseLocalsAtEnd() { currentThread(); }

void releaseLocals() noexcept {
  locals().uncaught = &kUnknownCount;  // the runtime may be about to free it
  ThreadRecord* const thread = locals().thread;
  if (thread == nullptr) return;
  while (!thread->failuresInUse.empty()) std::exchange(thread->failuresInUse, {});
  returnHazardSlots();
  thread->group.reset();
  Ref<ThreadRecord>::adopt(std::exchange(locals().thread, nullptr));
  emptyBlockCache();
}

Long Synchronized::awaitNanos(Long nanos, Site site) {
  const Long deadline = nanoTime(site) + nanos;
  wait(nanos, site);
  return deadline - nanoTime(site);
}

}  // namespace port

namespace {

struct ThreadNumbers {
  port::Atomic<unsigned> next{0};
};

}  // namespace

Thread::Thread(port::Runnable body, port::Site site, Starting /*tag*/)
    : record_(port::newThread()) {
  const unsigned number = port::singleton<ThreadNumbers>().next.fetch_add(1);
  record_->setName("Thread-" + std::to_string(number));
  auto guardedBody = [body = std::move(body)] {
    const port::Ref<port::Failure> failure = port::attempt(body);
    if (failure) port::reportUncaught(port::currentThread().name(), failure->exception());
  };
  port::startThread(*record_, port::Runnable(std::move(guardedBody)), 0, site);
  startedHere_ = true;
}

Thread::Thread(Thread&& other) noexcept
    : record_(std::move(other.record_)), startedHere_(std::exchange(other.startedHere_, false)) {}

Thread& Thread::operator=(Thread&& other) noexcept {
  if (this == &other) return *this;
  finish();
  record_ = std::move(other.record_);
  startedHere_ = std::exchange(other.startedHere_, false);
  return *this;
}

Thread::~Thread() { finish(); }

void Thread::finish() noexcept {
  if (!startedHere_) return;
  if (record_ == port::locals().thread) {
    port::detachThread(*record_);
    return;
  }
  if (!record_->joined.load()) port::joinThread(*record_);
  port::reapThread(*record_);
}

port::ThreadRecord& Thread::record() const {
  if (!record_) throw std::logic_error("the Thread has been moved from");
  return *record_;
}

Thread Thread::currentThread() {
  return Thread(port::Ref<port::ThreadRecord>(&port::currentThread()));
}

void Thread::join(port::Site site) const {
  if (&record() == port::locals().thread) throw std::logic_error("a thread cannot join itself");
  port::joinThread(record(), site);
  record_->joined.store(true);
}

void Thread::interrupt(port::Site site) const { port::interrupt(record(), site); }
bool Thread::isInterrupted(port::Site site) const { return port::isInterrupted(record(), site); }
bool Thread::interrupted(port::Site site) { return port::clearInterrupt(site); }
void Thread::yield(port::Site site) { port::yield(site); }

void Thread::sleep(port::Timeout duration, port::Site site) {
  if (duration.nanos() <= 0) {
    if (interrupted(site)) throw InterruptedException();
    return;
  }
  // Nobody notifies a thread's own monitor.
  port::Synchronized(port::currentThread(), site).wait(duration.nanos(), site);
}

Thread::State Thread::getState(port::Site site) const { return port::threadState(record(), site); }

bool Thread::isAlive(port::Site site) const {
  const State state = getState(site);
  return state == State::runnable || state == State::waiting;
}

std::string Thread::getName() const { return record().name(); }
void Thread::setName(std::string name) const {
  const std::string osName = name;
  record().setName(std::move(name), osName);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
