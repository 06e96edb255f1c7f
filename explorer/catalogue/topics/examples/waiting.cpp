// The topics about a task that waits.
#include "examples.hpp"

#include <forkjoin/mutex.hpp>

#include <mutex>
#include <vector>

namespace {

struct SlowServer {
  explicit SlowServer(int callsToAwait) : begun(callsToAwait) {}

  std::string fetch(const std::string& url) {
    begun.countDown();
    await(reply);
    return url;
  }

  forkjoin::Latch begun;
  forkjoin::Latch reply{1};
};

void parse(const std::string& /*page*/) {}

std::string blockingIo(bool isWrong) {
  static SlowServer server(2);
  static fj::ForkJoinPool pool(2);
  for (const std::string url : {"one", "two"}) {
    if (isWrong) {  // blocking-io
      // Wrong: the worker waits, and nothing takes its place.
      pool.execute([url] { parse(server.fetch(url)); });
    } else {
      // Right: the pool is told, and may start up to 8 spare threads.
      pool.execute([url] { parse(fj::blocking([&] { return server.fetch(url); }, 8)); });
    }
  }
  await(server.begun);
  std::string seen = runsNewTask(pool, !isWrong);
  server.reply.countDown();
  return seen;
}

#if FORKJOIN_VARIANT_HAS_COMPLETERS
std::string commonPool(bool isWrong) {
  fj::ForkJoinPool::configureCommonPool({.parallelism = 2});
  SlowServer server(3);  // the caller and both workers
  const std::vector<std::string> urls(8);
  const auto fetchOne = [&](std::size_t index) { server.fetch(urls[index]); };
  const forkjoin::Thread caller([&] {
    if (isWrong) {  // common-pool
      // Wrong: off a worker, these calls wait in the pool that the whole process shares.
      fj::parallelFor(0, urls.size(), fetchOne, 1);
    } else {
      // Right: give them a pool of their own.
      fj::ForkJoinPool ioPool(8);
      ioPool.invoke([&] { fj::parallelFor(0, urls.size(), fetchOne, 1); });
    }
  });
  await(server.begun);
  std::string seen = runsNewTask(fj::ForkJoinPool::commonPool(), !isWrong);
  server.reply.countDown();
  return seen;
}
#endif

std::string compensation(bool isWrong) {
  SlowServer server(8);
  fj::ForkJoinPool pool(2);
  for (const std::string url : {"1", "2", "3", "4", "5", "6", "7", "8"}) {
    const auto query = [&server, url] { server.fetch(url); };
    if (isWrong) {  // compensation
      // Wrong: each call that waits may get a spare thread, so all the queries run at once.
      pool.execute([query] { fj::blocking(query); });
    } else {
      // Right: at most 2 spares, beyond the parallelism.
      pool.execute([query] { fj::blocking(query, 2); });
    }
  }
  const bool allAtOnce = happens(server.begun, isWrong);
  server.reply.countDown();
  return allAtOnce ? "all wait at once" : "few wait at once";
}

std::string lockAcrossJoin(bool isWrong) {
  static forkjoin::Mutex mutex;
  static std::map<std::string, int> cache;
  static forkjoin::Latch begun(1);
  const auto prepare = [] { await(begun); };
  const auto child = fj::ForkJoinTaskBase::adapt([] {
    begun.countDown();
    const std::lock_guard lock(mutex);
    return 1;
  });
  const auto body = [=] {
    if (isWrong) {  // lock-across-join
      // Wrong: if child needs the mutex, it never gets it, on this thread or another.
      const std::lock_guard lock(mutex);
      child->fork();
      prepare();
      cache["total"] = child->join();
    } else {
      // Right: join first, and lock only to store the result.
      child->fork();
      prepare();
      const int total = child->join();
      const std::lock_guard lock(mutex);
      cache["total"] = total;
    }
  };
  return ends(body, !isWrong);
}

std::string joinCycle(bool isWrong) {
  const auto page = fj::ForkJoinTaskBase::adapt([] { return std::string("page"); });
  const auto body = [=] {
    if (isWrong) {  // join-cycle
      // Wrong: this counts on some other task to fork page, and waits for ever if none does.
      parse(page->join());
    } else {
      // Right: whoever joins a task has forked it.
      page->fork();
      parse(page->join());
    }
  };
  return ends(body, !isWrong);
}

std::string helpingDeadlock(bool isWrong) {
  using Task = fj::ForkJoinTaskBase;
  static fj::Ref<Task> load;
  static fj::Ref<Task> report;
  static fj::Ref<Task> mail;
  static forkjoin::Latch begun(1);
  static const auto prepare = [] { await(begun); };
  static const auto send = [] {};
  // It lasts until another worker has taken what this one has forked.
  static const auto read = [] {
    begun.countDown();
    while (Task::getQueuedTaskCount() > 0) forkjoin::Thread::yield();
  };
  const auto body = [=] {
    // clang-format off
    if (isWrong) {  // helping-deadlock
      // Wrong: while report joins load, its worker may run mail, on top of report.
      load = fj::ForkJoinTaskBase::adapt([&] { mail->fork(); read(); });
      report = fj::ForkJoinTaskBase::adapt([&] { load->fork(); prepare(); load->join(); });
      mail = fj::ForkJoinTaskBase::adapt([&] { report->join(); send(); });
      report->invoke();
    } else {
      // Right: nothing starts until what it needs is done.
      fj::parallelInvoke(prepare, read);
      send();
    }
    // clang-format on
  };
  return ends(body, !isWrong);
}

}  // namespace

Examples waitingExamples() {
  Examples examples = {{"blockingIo", blockingIo},
                       {"compensation", compensation},
                       {"lockAcrossJoin", lockAcrossJoin},
                       {"joinCycle", joinCycle},
                       {"helpingDeadlock", helpingDeadlock}};
#if FORKJOIN_VARIANT_HAS_COMPLETERS
  examples["commonPool"] = commonPool;
#endif
  return examples;
}
