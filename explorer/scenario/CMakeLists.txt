find_package(nlohmann_json 3.11 REQUIRED)

# The format: model, reader, writer and generator.
add_library(forkjoin_scenario STATIC
  src/file.cpp src/json.cpp src/model.cpp src/operations.cpp src/step_reader.cpp
  src/generator.cpp src/generated_callers.cpp src/generated_incidents.cpp src/generated_tasks.cpp)
add_library(forkjoin::scenario ALIAS forkjoin_scenario)
target_include_directories(forkjoin_scenario PUBLIC include)
target_compile_features(forkjoin_scenario PUBLIC cxx_std_20)
target_link_libraries(forkjoin_scenario PRIVATE nlohmann_json::nlohmann_json)

# Runs scenarios on the simulated back end.
add_library(forkjoin_interpreter STATIC
  interpreter/bindings.cpp interpreter/frame.cpp interpreter/program.cpp)
add_library(forkjoin::interpreter ALIAS forkjoin_interpreter)
target_link_libraries(forkjoin_interpreter PUBLIC forkjoin::scenario forkjoin::sim)
target_include_directories(forkjoin_interpreter PRIVATE .. ${FORKJOIN_GENERATED})
foreach(design IN LISTS FORKJOIN_DESIGNS)
  add_library(binding_${design} OBJECT interpreter/binding.cpp)
  forkjoin_compile_for(${design} binding_${design})
  target_link_libraries(binding_${design} PRIVATE forkjoin::scenario forkjoin::sim)
  target_sources(forkjoin_interpreter PRIVATE $<TARGET_OBJECTS:binding_${design}>)
endforeach()

# Parsing the same headers for each file would be most of the build time.
set_target_properties(forkjoin_scenario forkjoin_interpreter PROPERTIES UNITY_BUILD ON)
set_source_files_properties(src/json.cpp interpreter/bindings.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(BUILD_TESTING)
  add_executable(scenario_test tests/format_test.cpp tests/interpreter_test.cpp)
  target_link_libraries(scenario_test PRIVATE forkjoin::interpreter GTest::gtest_main)
  target_compile_definitions(scenario_test PRIVATE FORKJOIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(scenario_test PROPERTIES UNITY_BUILD ON)
  gtest_discover_tests(scenario_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endif()
