#include "peer_workloads.hpp"

namespace {

// OpenMP has no way to submit a task from outside its team.
class OpenMp {
 public:
  explicit OpenMp(int threads) : threads_(threads) {}

  template <class F>
  void run(F body) {
#pragma omp parallel num_threads(threads_)
#pragma omp single
    body();
  }

  struct Group {
    explicit Group(OpenMp& /*runtime*/) {}
    template <class F>
    void spawn(F body) {
#pragma omp task firstprivate(body)
      body();
    }
    static void wait() {
#pragma omp taskwait
    }
  };

 private:
  int threads_;
};

}  // namespace

void bench::addWorkloads() { PeerWorkloads<OpenMp>::addForking(); }
