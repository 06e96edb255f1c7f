add_executable(lockstep_plan EXCLUDE_FROM_ALL plan.cpp)
target_link_libraries(lockstep_plan PRIVATE forkjoin::scenario)
forkjoin_warnings(lockstep_plan)

add_executable(lockstep_replay follower.cpp replay.cpp trace_format.cpp)
target_link_libraries(lockstep_replay PRIVATE forkjoin::interpreter)
forkjoin_warnings(lockstep_replay)
if(NOT FORKJOIN_LINT)
  set_target_properties(lockstep_replay PROPERTIES UNITY_BUILD ON)
endif()

if(NOT BUILD_TESTING)
  set_target_properties(lockstep_replay PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

foreach(variant jdk7 jdk8)
  add_test(NAME lockstep.${variant}.samples
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_replay.py
      ${variant} ${FORKJOIN_TEST_LAUNCHER} $<TARGET_FILE:lockstep_replay>)
  set_tests_properties(lockstep.${variant}.samples PROPERTIES LABELS ${variant})
endforeach()
add_test(NAME lockstep.planted_errors_still_apply
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/planted.py)
