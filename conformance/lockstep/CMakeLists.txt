add_executable(lockstep_plan EXCLUDE_FROM_ALL plan.cpp)
target_link_libraries(lockstep_plan PRIVATE forkjoin::scenario)

add_executable(lockstep_replay follower.cpp replay.cpp trace_format.cpp)
target_link_libraries(lockstep_replay PRIVATE forkjoin::interpreter)
set_target_properties(lockstep_replay PROPERTIES UNITY_BUILD ON)

if(NOT BUILD_TESTING)
  set_target_properties(lockstep_replay PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

foreach(variant jdk7 jdk8)
  forkjoin_script_test(lockstep.${variant}.samples test_replay.py
    ${variant} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:lockstep_replay>)
  set_tests_properties(lockstep.${variant}.samples PROPERTIES LABELS ${variant})
endforeach()
