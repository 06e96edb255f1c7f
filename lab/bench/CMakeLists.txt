# './run bench' builds these. A peer that is not found is left out, and the report says so.
find_package(benchmark REQUIRED)
find_package(TBB QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)
find_path(FORKJOIN_TASKFLOW_INCLUDE taskflow/core/task_group.hpp
  HINTS $ENV{XDG_CACHE_HOME}/forkjoin/taskflow/include $ENV{HOME}/.cache/forkjoin/taskflow/include)

add_library(bench_harness STATIC harness.cpp)
target_include_directories(bench_harness PUBLIC ..)
target_compile_features(bench_harness PUBLIC cxx_std_20)
target_link_libraries(bench_harness PUBLIC benchmark::benchmark)
add_custom_target(benchmarks)

function(add_benchmark name source)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE bench_harness ${ARGN})
  add_dependencies(benchmarks bench_${name})
endfunction()

foreach(variant IN LISTS FORKJOIN_DESIGNS)
  add_benchmark(${variant} pools.cpp forkjoin::${variant})
  forkjoin_compile_for(${variant} bench_${variant})
endforeach()

if(TBB_FOUND)
  add_benchmark(onetbb onetbb.cpp TBB::tbb)
endif()
if(OpenMP_CXX_FOUND)
  add_benchmark(openmp openmp.cpp OpenMP::OpenMP_CXX)
endif()
if(FORKJOIN_TASKFLOW_INCLUDE)
  add_benchmark(taskflow taskflow.cpp)
  target_include_directories(bench_taskflow SYSTEM PRIVATE ${FORKJOIN_TASKFLOW_INCLUDE})
endif()
