#include "scenario.hpp"

#include <forkjoin/port/jvm/runtime.hpp>

#include <typeinfo>

namespace conformance {

std::string Job::compute() {
  ++runs_;
  thread_ = &port::currentThread();
  if (body_) body_();
  return name;
}

bool Job::ranHere() const { return thread_ == &port::currentThread(); }

Ref<Job> task(Body body) { return make<Job>("r", std::move(body)); }

std::string state(const Ref<Task>& task) {
  if (!task->isDone()) return "pending";
  const bool normal = task->isCompletedNormally();
  EXPECT_EQ(task->isCompletedAbnormally(), !normal);
  EXPECT_EQ(task->getException() == nullptr, normal);
  EXPECT_FALSE(normal && task->isCancelled());
  if (normal) return "normal";
  return task->isCancelled() ? "cancelled" : "exceptional";
}

Texts states(const Tasks& tasks) {
  Texts texts;
  for (const Ref<Task>& each : tasks) texts.push_back(state(each));
  return texts;
}

Texts statesOf(const Futures& futures) { return states(Tasks(futures.begin(), futures.end())); }

std::string nameOf(const Ref<Task>& task) {
  if (!task) return "null";
  const Task& object = *task;
  if (const auto* const job = dynamic_cast<const Job*>(&object)) return job->name;
  const std::string type = typeid(object).name();
  return type.find("EmptyTask") == std::string::npos ? type : "EmptyTask";
}

void awaitDone(const Ref<Task>& task) {
  eventually([&] { return task->isDone(); });
}

void awaitBlocked(const port::ThreadRecord& thread) {
  eventually([&] { return port::threadState(thread) == Thread::State::waiting; });
}

void awaitBlocked(const Ref<Job>& job) {
  eventually([&] { return job->hasStarted(); });
  awaitBlocked(job->thread());
}

bool blocksThroughInterrupt(port::ThreadRecord& thread, const std::function<bool()>& hasReturned) {
  port::interrupt(thread);
  eventually([&] {
    return hasReturned() ||
           (!port::isInterrupted(thread) && port::threadState(thread) == Thread::State::waiting);
  });
  return !hasReturned();
}

void interruptSelf() { Thread::currentThread().interrupt(); }

void managedBlock(const std::function<bool()>& isReleasable, const std::function<bool()>& block) {
  struct Blocker final : fj::ForkJoinPool::ManagedBlocker {
    bool isReleasable() override { return (*test)(); }
    bool block() override { return (*wait)(); }
    const std::function<bool()>* test = nullptr;
    const std::function<bool()>* wait = nullptr;
  } blocker;
  blocker.test = &isReleasable;
  blocker.wait = &block;
  fj::ForkJoinPool::managedBlock(blocker);
}

std::string workerSuffix() {
  const std::string name = fj::ForkJoinWorkerThread::current()->getName();
  return name.substr(name.rfind('-') + 1);
}

int workerIndex() { return fj::ForkJoinWorkerThread::current()->getPoolIndex(); }

Call failingCall() {
  return []() -> std::string { boom(); };
}

Scenario::Scenario() : a(job("a")), b(job("b")), c(job("c")), d(job("d")) {}

Scenario::~Scenario() {
  release();
  pool_.reset();
  Thread::interrupted();
}

void Scenario::start(PoolSetup setup) { pool_.emplace(std::move(setup)); }

TestPool& Scenario::pool() {
  if (!pool_) start(1);
  return *pool_;
}

Ref<Job> Scenario::job(const std::string& name, const Body& body) {
  return make<Job>(name, [this, name, body] {
    ran.add(name);
    if (body) body();
  });
}

Call Scenario::call(const std::string& name) {
  return [this, name] {
    ran.add(name);
    return name;
  };
}

void Scenario::forkABC() {
  for (const Ref<Job>& each : {a, b, c}) each->fork();
}

void Scenario::inside(Body body) { launch(std::move(body))->join(); }

Ref<Job> Scenario::launch(Body body) { return pool()->submit(task(std::move(body))); }

Ref<Job> Scenario::hold(const Body& before, const Body& after) {
  const auto arrived = std::make_shared<std::atomic<bool>>(false);
  Ref<Job> holder = launch([this, before, after, arrived] {
    if (before) before();
    *arrived = true;
    waitAtGate();
    if (after) after();
  });
  eventually([&] { return arrived->load(); });
  awaitBlocked(holder);
  return holder;
}

void Scenario::blockAtGate() {
  managedBlock([this] { return gate_.getCount() == 0; },
               [this] {
                 ++blockedAtGate;
                 gate_.await();
                 return true;
               });
}

Thread Scenario::blockedOutsider(Body body) {
  Thread thread(std::move(body));
  awaitBlocked(thread.record());
  return thread;
}

void Scenario::behindHeldWorker(Body body) {
  hold();
  const Thread outsider = blockedOutsider(std::move(body));
  release();
}

std::pair<Ref<Job>, Ref<Job>> Scenario::launchPair(const Body& first, const Body& second) {
  start(2);
  const auto launchOne = [this](const Body& body) {
    return launch([this, body] {
      ++pairStarted_;
      eventually([this] { return pairStarted_ == 2; });
      body();
    });
  };
  return {launchOne(first), launchOne(second)};
}

Ref<Job> Scenario::haveThiefForkA(const Body& rest) {
  Ref<Job> child = task([this, rest] {
    a->fork();
    ready = true;
    rest();
  });
  child->fork();
  awaitReady();
  return child;
}

bool Scenario::endsBeforeRest(const Ref<Task>& task, int blocked) {
  eventually([&] { return task->isDone() || pool().isAtRest(blocked); });
  return task->isDone();
}

void Scenario::awaitReady() const {
  eventually([this] { return ready.load(); });
}

}  // namespace conformance
