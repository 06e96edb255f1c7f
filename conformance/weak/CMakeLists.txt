# The shipped sources once more, on Relacy. It has its own fibers and heap, so no sanitizer can join.
find_path(FORKJOIN_RELACY_INCLUDE relacy/relacy.hpp REQUIRED)
# Whatever the build's type, since the checks rely on assertions and run many schedules.
add_compile_options(-O1 -UNDEBUG)
get_property(shared_sources GLOBAL PROPERTY FORKJOIN_SHARED_SOURCES)

add_library(weak_pools OBJECT checker.cpp runtime.cpp ${shared_sources})
target_compile_features(weak_pools PUBLIC cxx_std_20)
target_compile_definitions(weak_pools PUBLIC
  "FORKJOIN_BACKEND_HEADER=<conformance/weak/backend.hpp>")
target_include_directories(weak_pools
  PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/explorer/include ${FORKJOIN_GENERATED})
target_include_directories(weak_pools SYSTEM PRIVATE ${FORKJOIN_RELACY_INCLUDE})
# Relacy replaces only the unsized operator delete, and jumps between stacks.
target_compile_options(weak_pools PUBLIC -fno-sized-deallocation -U_FORTIFY_SOURCE)
forkjoin_compile_by_directory(weak_pools ${shared_sources})

add_executable(weak_checks checks.cpp)
target_link_libraries(weak_checks PRIVATE weak_pools)

set(FORKJOIN_WEAK_SCHEDULES 20000 CACHE STRING "Schedules for each weak-memory check")
foreach(name pin guard keptGuard ownDeletion dig lap letGo
    loan.join loan.drop loan.sharedJoin loan.sharedDrop)
  add_test(NAME weak.${name} COMMAND weak_checks ${name} ${FORKJOIN_WEAK_SCHEDULES})
endforeach()
forkjoin_canary(weak.canary "a store was passed by a later load" weak_checks canary 1000)

foreach(design IN LISTS FORKJOIN_DESIGNS)
  add_library(weak_checks_${design} OBJECT design_checks.cpp)
  forkjoin_compile_for(${design} weak_checks_${design})
  target_link_libraries(weak_checks_${design} PRIVATE weak_pools)
  target_link_libraries(weak_checks PRIVATE weak_checks_${design})
  foreach(check lambda lambdaStop lambdaFailure deque wake wakeExact join)
    set(name ${design}.${check})
    add_test(NAME weak.${name} COMMAND weak_checks ${name} ${FORKJOIN_WEAK_SCHEDULES})
    set_tests_properties(weak.${name} PROPERTIES LABELS ${design})
  endforeach()
endforeach()

add_executable(litmus litmus.cpp litmus_tests.cpp checker.cpp)
target_include_directories(litmus SYSTEM PRIVATE ${FORKJOIN_RELACY_INCLUDE})
target_compile_options(litmus PRIVATE -fno-sized-deallocation -U_FORTIFY_SOURCE)
target_link_libraries(litmus PRIVATE forkjoin::sim)
add_test(NAME litmus COMMAND litmus 50)
