// The workloads: their names, sizes and correct answers. Nothing here depends on a pool.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace fjlab {

using Number = std::int64_t;

enum class WorkloadId { sum, fib, queens, sort, unbalanced, submitters, blocking };

struct Sizes {
  Number byDefault;
  Number maximum;
};

struct Workload {
  WorkloadId id;
  std::string_view name;
  std::string_view shape;  // what it does, with N for the size
  Sizes sizes;
  Sizes modelledSizes;
  double modelledWork;  // of a task, in nanoseconds
  // For `submitters`, of so many tasks in all.
  Number (*serialAnswer)(Number size);
  // How the two designs treat this shape of work. It must hold whatever a run measures.
  std::string_view mechanism;
};

std::span<const Workload> workloads();

// Null if there is none of that name.
const Workload* findWorkload(std::string_view name);

}  // namespace fjlab
