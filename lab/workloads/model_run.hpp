// One run of a program on the modelled machine, whatever the design.
#pragma once

#include <forkjoin/port/base/description.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <functional>

#include "sim/cores.hpp"
#include "trace/costs.hpp"
#include "workloads/measure.hpp"

namespace fjlab {

class ModelRun {
 public:
  ModelRun(const Model& model, const forkjoin::about::Description& design);
  ModelRun(const ModelRun&) = delete;
  ModelRun& operator=(const ModelRun&) = delete;
  ~ModelRun();

  static ModelRun& current() { return *current_; }

  // Throws `Unfinished`.
  void run(std::function<void()> program);
  void addFiguresTo(Measurement& measurement) const;

  // The rest is for the program. The work begins when the pool has had time to go idle, and so many
  // more threads to start.
  void planStart(int threads);
  void awaitStart();
  // The calling thread computes for so many times the `work` parameter.
  void spend(Number units);
  void finishWork();

 private:
  using Picos = forkjoin::sim::Picos;
  using Phase = forkjoin::tracing::Phase;

  bool observe(const forkjoin::sim::Step& step, const forkjoin::sim::Charge& charge);

  static inline ModelRun* current_ = nullptr;

  const Model& model_;
  const forkjoin::sim::Prices prices_;
  forkjoin::sim::Simulation simulation_;
  forkjoin::sim::Cores cores_;
  forkjoin::tracing::MethodTracker methods_;
  forkjoin::tracing::CostBook costs_;

  Phase phase_ = Phase::startUp;
  Picos plannedStart_ = 0;
  Picos workBegun_ = 0;
  Picos workEnded_ = 0;
  Picos idle_ = 0;
  Picos spent_ = 0;
  Picos slept_ = 0;
  Number steps_ = 0;
  Number stepsAtLastTask_ = 0;
};

}  // namespace fjlab
