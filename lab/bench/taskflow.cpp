#include <taskflow/taskflow.hpp>

#include <utility>

#include "peer_workloads.hpp"

namespace {

class Taskflow {
 public:
  explicit Taskflow(int threads) : executor_(static_cast<std::size_t>(threads)) {}

  template <class F>
  void run(F body) {
    executor_.async(std::move(body)).get();
  }

  template <class F>
  void submit(F body) {
    executor_.silent_async(std::move(body));
  }

  class Group {
   public:
    explicit Group(Taskflow& runtime) : group_(runtime.executor_.task_group()) {}
    template <class F>
    void spawn(F body) {
      group_.silent_async(std::move(body));
    }
    void wait() { group_.corun(); }

   private:
    tf::TaskGroup group_;
  };

 private:
  tf::Executor executor_;
};

}  // namespace

void bench::addWorkloads() {
  PeerWorkloads<Taskflow>::addForking();
  PeerWorkloads<Taskflow>::addSubmitting();
}
