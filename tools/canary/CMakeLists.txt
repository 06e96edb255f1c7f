# A clean run means something only if the checker would have objected. Each canary commits one
# fault, and passes if the checker both reports it and fails the process.

add_executable(canary canary.cpp)
target_link_libraries(canary PRIVATE forkjoin::port)

function(add_canary fault report)
  forkjoin_canary(canary.${fault} "${report}" canary ${fault})
endfunction()

if(FORKJOIN_SANITIZER STREQUAL "thread")
  add_canary(race "ThreadSanitizer: data race")
elseif(FORKJOIN_SANITIZER STREQUAL "address")
  add_canary(use-after-free "AddressSanitizer: heap-use-after-free")
  add_canary(overflow "runtime error: signed integer overflow")
  add_canary(leak "LeakSanitizer: detected memory leaks")
endif()

# A preset names the checker that it means to have, apart from the flags that should bring it.
if(FORKJOIN_CANARIES STREQUAL "memcheck")
  add_canary(freed-block "Invalid read")
  add_canary(uninitialised "depends on uninitialised value")
elseif(FORKJOIN_CANARIES STREQUAL "debug-mode")
  add_canary(stale-iterator "attempt to dereference a singular iterator")
elseif(FORKJOIN_CANARIES STREQUAL "libcxx-hardening")
  add_canary(past-the-end "Illegal instruction|Trace/breakpoint trap|SIGTRAP")
elseif(FORKJOIN_CANARIES STREQUAL "time64")
  add_canary(wide-time "time_t is wider than long")
elseif(FORKJOIN_CANARIES STREQUAL "emulator")
  add_test(NAME canary.keeps-store-load-order COMMAND canary store-load)
  set_tests_properties(canary.keeps-store-load-order PROPERTIES LABELS canary)
endif()

if(FORKJOIN_PORTABLE)
  get_property(libraries GLOBAL PROPERTY FORKJOIN_LIBRARIES)
  if(FORKJOIN_BUILD_LAB)
    list(APPEND libraries fjlab_cite fjlab_core fjlab_diagnose forkjoin_runner forkjoin_scenario)
  endif()
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
  forkjoin_script_test(canary.needs-only-posix posix_only.py ${CMAKE_CXX_COMPILER} ${libraries})
  set_tests_properties(canary.needs-only-posix PROPERTIES LABELS canary)
endif()

if(FORKJOIN_TEST_LAUNCHER)
  add_test(NAME canary.starts-without-address-randomisation COMMAND canary layout)
endif()
