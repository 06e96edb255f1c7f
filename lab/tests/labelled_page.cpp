// For the viewer's tests: prints the page of a data race, in a program whose task, thread, latch
// and variable all have the name that is its argument.
#include <forkjoin/atomic.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/trace.hpp>

#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::string name = argv[1];
  const auto body = [&name] {
    forkjoin::Plain<int> total{0};
    total.setName(name);
    forkjoin::Latch written;
    written.setName(name);
    const forkjoin::Thread waiter([&] { written.await(); });
    waiter.setName(name);

    forkjoin::jdk8::ForkJoinPool pool(1);
    const auto task = forkjoin::jdk8::ForkJoinTaskBase::adapt([&] { total.set(1); });
    forkjoin::labelTask(*task, name);
    pool.execute(task);
    total.set(2);
    written.countDown();
    task->join();
  };
  forkjoin::writeReportHtml(std::cout, forkjoin::explore({}, body), body);
}
