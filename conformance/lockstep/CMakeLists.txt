add_executable(lockstep_plan EXCLUDE_FROM_ALL plan.cpp)
target_link_libraries(lockstep_plan PRIVATE forkjoin::scenario)
forkjoin_warnings(lockstep_plan)
