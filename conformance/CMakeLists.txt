# The conformance suite. docs/verification/testing.md explains how it is laid out and run.

set(support support/scenario.cpp support/shapes.cpp support/test_pool.cpp)
file(GLOB shared_tests CONFIGURE_DEPENDS
  contract/*.cpp cpp_only/*.cpp cpp_only/${FORKJOIN_PLATFORM}/*.cpp)
file(GLOB difference_tests CONFIGURE_DEPENDS differences/*.cpp)
file(GLOB completer_tests CONFIGURE_DEPENDS jdk8_only/*.cpp)
file(GLOB port_tests CONFIGURE_DEPENDS
  port_only/*.cpp port_only/${FORKJOIN_PLATFORM}/*.cpp
  ${PROJECT_SOURCE_DIR}/explorer/tests/primitives_test.cpp)

# Most of a test file's compile time is its headers, so a program's files are one translation unit.
function(conformance_target target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # Optimising the tests takes far longer than running them.
  target_compile_options(${target} PRIVATE -O0)
endfunction()

add_library(conformance_support OBJECT support/heap.cpp support/outcome.cpp support/watchdog.cpp)
conformance_target(conformance_support)
target_include_directories(conformance_support PUBLIC . ${PROJECT_SOURCE_DIR})
target_link_libraries(conformance_support PUBLIC forkjoin::port GTest::gtest)
# support/heap.cpp stands in front of operator new, plain and aligned.
set(new $<IF:$<EQUAL:${CMAKE_SIZEOF_VOID_P},8>,_Znwm,_Znwj>)
target_link_options(conformance_support
  INTERFACE LINKER:--wrap=${new} LINKER:--wrap=${new}St11align_val_t)
target_compile_definitions(conformance_support PRIVATE OPERATOR_NEW="${new}")

# Adds CTest entries for the tests in the sources, in each of the modes.
function(conformance_entries name modes more_labels)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  execute_process(COMMAND ${FORKJOIN_PYTHON} ${PROJECT_SOURCE_DIR}/tools/gtests.py ${ARGN}
    OUTPUT_VARIABLE filters COMMAND_ERROR_IS_FATAL ANY)

  foreach(mode ${modes})
    string(COMPARE EQUAL ${mode} exact exact)
    foreach(filter ${filters})
      # No repair touches a queue's capacity. ThreadSanitizer keeps a clock for each slot that was
      # ever used, which for a full queue comes to tens of gigabytes.
      if(filter MATCHES "^SlowCapacity" AND (NOT exact OR FORKJOIN_SANITIZER STREQUAL "thread"))
        continue()
      endif()
      set(label ${name})
      set(timeout 600)
      if(filter MATCHES "^Slow")
        set(label ${name}-slow)
        set(timeout 3600)
      endif()
      if(filter MATCHES "^SlowIdle")
        list(APPEND label asleep)
      endif()
      if(filter MATCHES "^Slow(Capacity|Differential)")
        list(APPEND label in-bulk)
      endif()
      list(APPEND label ${more_labels})
      add_test(NAME ${name}.${mode}.${filter}
        COMMAND conformance_${name} --gtest_filter=${filter}:${filter}.*:*/${filter}.*)
      set_tests_properties(${name}.${mode}.${filter} PROPERTIES
        LABELS "${label}" TIMEOUT ${timeout} ENVIRONMENT FORKJOIN_COMMON_EXACT=${exact}
        FAIL_REGULAR_EXPRESSION "Running 0 tests")
      # qemu-user 7.2 and the ThreadSanitizer of g++ 12 themselves die when the child of a threaded
      # process starts a thread.
      if(filter STREQUAL "Forked")
        set_tests_properties(${name}.${mode}.${filter} PROPERTIES SKIP_REGULAR_EXPRESSION
          "qemu_plugin_vcpu_init_hook: assertion failed;ThreadSanitizer: dup thread with used id")
      endif()
    endforeach()
  endforeach()
endfunction()

foreach(design IN LISTS FORKJOIN_DESIGNS)
  set(tests ${shared_tests})
  if(FORKJOIN_COMPLETERS_IN_${design})
    list(APPEND tests ${completer_tests})
  endif()
  add_executable(conformance_${design} ${support} ${tests} ${difference_tests})
  conformance_target(conformance_${design})
  forkjoin_compile_for(${design} conformance_${design})
  target_link_libraries(conformance_${design} PRIVATE conformance_support forkjoin::${design})
  conformance_entries(${design} "repaired;exact" "" ${tests})
  conformance_entries(${design} "repaired;exact" one-jdk ${difference_tests})
endforeach()

add_executable(conformance_port ${port_tests})
conformance_target(conformance_port)
target_link_libraries(conformance_port PRIVATE conformance_support)
conformance_entries(port repaired "" ${port_tests})
