find_package(nlohmann_json 3.11 REQUIRED)

# The format: model, reader, writer and generator.
add_library(forkjoin_scenario STATIC
  file.cpp json.cpp model.cpp operations.cpp step_reader.cpp
  generator.cpp generated_callers.cpp generated_incidents.cpp generated_tasks.cpp)
add_library(forkjoin::scenario ALIAS forkjoin_scenario)
target_include_directories(forkjoin_scenario PUBLIC ..)
target_compile_features(forkjoin_scenario PUBLIC cxx_std_20)
target_link_libraries(forkjoin_scenario PRIVATE nlohmann_json::nlohmann_json)

# Runs scenarios on the simulated back end.
add_library(forkjoin_interpreter STATIC
  bindings.cpp frame.cpp program.cpp)
add_library(forkjoin::interpreter ALIAS forkjoin_interpreter)
target_link_libraries(forkjoin_interpreter PUBLIC forkjoin::scenario forkjoin::sim)
target_include_directories(forkjoin_interpreter PRIVATE ${FORKJOIN_GENERATED})
foreach(design IN LISTS FORKJOIN_DESIGNS)
  add_library(binding_${design} OBJECT binding.cpp)
  forkjoin_compile_for(${design} binding_${design})
  target_link_libraries(binding_${design} PRIVATE forkjoin::scenario forkjoin::sim)
  target_sources(forkjoin_interpreter PRIVATE $<TARGET_OBJECTS:binding_${design}>)
endforeach()

# Runs them under the search, and finds those that are built in.
file(GLOB_RECURSE scenario_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/explorer/catalogue/*.json)
list(FILTER scenario_files EXCLUDE REGEX "/explorer/catalogue/(mutants/|.*/probes/|.*/index.json$)")
list(SORT scenario_files COMPARE NATURAL)

add_library(forkjoin_runner STATIC named_scenarios.cpp traced_run.cpp exploring.cpp)
forkjoin_embed(forkjoin_runner scenarios ${PROJECT_SOURCE_DIR} ${scenario_files})
target_link_libraries(forkjoin_runner PUBLIC forkjoin::interpreter)

# Parsing the same headers for each file would be most of the build time.
set_target_properties(forkjoin_scenario forkjoin_interpreter PROPERTIES UNITY_BUILD ON)
set_source_files_properties(json.cpp bindings.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(BUILD_TESTING)
  add_executable(scenario_test tests/format_test.cpp tests/interpreter_test.cpp)
  target_link_libraries(scenario_test PRIVATE forkjoin::interpreter GTest::gtest_main)
  target_compile_definitions(scenario_test PRIVATE FORKJOIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(scenario_test PROPERTIES UNITY_BUILD ON)
  gtest_discover_tests(scenario_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endif()
