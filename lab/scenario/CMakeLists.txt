find_package(nlohmann_json 3.11 REQUIRED)

# The format: model, reader, writer and generator.
add_library(forkjoin_scenario STATIC
  src/file.cpp src/generator.cpp src/json.cpp src/model.cpp src/operations.cpp src/step_reader.cpp)
add_library(forkjoin::scenario ALIAS forkjoin_scenario)
target_include_directories(forkjoin_scenario PUBLIC include)
target_compile_features(forkjoin_scenario PUBLIC cxx_std_20)
target_link_libraries(forkjoin_scenario PRIVATE nlohmann_json::nlohmann_json)
forkjoin_warnings(forkjoin_scenario)

if(BUILD_TESTING)
  add_executable(scenario_test tests/format_test.cpp)
  target_link_libraries(scenario_test PRIVATE forkjoin::scenario GTest::gtest_main)
  target_compile_definitions(scenario_test PRIVATE FORKJOIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  forkjoin_warnings(scenario_test)
  gtest_discover_tests(scenario_test DISCOVERY_MODE PRE_TEST)
endif()
