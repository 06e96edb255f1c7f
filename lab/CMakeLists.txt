find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(fmt 8 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/ctags.cmake)

# What the subcommands do, apart from arguments and JSON output, which are slow to compile.
add_library(fjlab_core STATIC
  cli/interrupt.cpp
  cli/output.cpp
  compare/comparison.cpp
  compare/explanation.cpp
  compare/layout.cpp
  compare/quantities.cpp
  compare/table.cpp
  decode/decode.cpp
  decode/number.cpp
  sweep/plot.cpp
  sweep/sweep.cpp
  workloads/catalogue.cpp)
target_include_directories(fjlab_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
  PRIVATE ${PROJECT_SOURCE_DIR}/explorer ${FORKJOIN_GENERATED})
target_link_libraries(fjlab_core PUBLIC fmt::fmt ${FORKJOIN_DESIGN_LIBRARIES}
  PRIVATE nlohmann_json::nlohmann_json)
forkjoin_embed(fjlab_core workloadIndex ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/explorer/catalogue/workloads/index.json)

# The workloads on the simulated back end, which nothing that links this may see.
add_library(fjlab_model STATIC workloads/model_run.cpp)
target_include_directories(fjlab_model PRIVATE . ${PROJECT_SOURCE_DIR}/explorer)
target_link_libraries(fjlab_model PRIVATE forkjoin::sim)
target_link_libraries(fjlab_core PRIVATE fjlab_model)

# The workloads are one source, compiled for each variant and back end.
foreach(variant IN LISTS FORKJOIN_DESIGNS)
  add_library(fjlab_${variant} OBJECT workloads/measure.cpp)
  forkjoin_compile_for(${variant} fjlab_${variant})
  target_include_directories(fjlab_${variant} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(fjlab_${variant} PRIVATE forkjoin::${variant})
  target_sources(fjlab_core PRIVATE $<TARGET_OBJECTS:fjlab_${variant}>)

  add_library(fjlab_model_${variant} OBJECT workloads/measure_on_model.cpp)
  forkjoin_compile_for(${variant} fjlab_model_${variant})
  target_include_directories(fjlab_model_${variant} PRIVATE . ${PROJECT_SOURCE_DIR}/explorer)
  target_link_libraries(fjlab_model_${variant} PRIVATE forkjoin::sim)
  target_sources(fjlab_model PRIVATE $<TARGET_OBJECTS:fjlab_model_${variant}>)
endforeach()

add_subdirectory(cite)
add_subdirectory(diagnose)
add_subdirectory(fuzz)

add_executable(fjlab
  cli/cite.cpp
  cli/compare.cpp
  cli/decode.cpp
  cli/diagnose.cpp
  cli/explore.cpp
  cli/main.cpp
  cli/sweep.cpp
  cli/trace.cpp
  cli/trace_costs.cpp
  cli/trace_runs.cpp
  cli/trace_seeds.cpp)
target_compile_definitions(fjlab PRIVATE FJLAB_VERSION="${PROJECT_VERSION}")
# Nothing here is timed, and optimising CLI11 would be most of a newcomer's first build.
target_compile_options(fjlab PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(fjlab PRIVATE fjlab_cite fjlab_core fjlab_diagnose forkjoin_runner
  CLI11::CLI11 nlohmann_json::nlohmann_json)

# Instantiating CLI11, fmt and the JSON library again for each file would be most of the build time.
set_target_properties(fjlab fjlab_core fjlab_diagnose
  PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# For ./run viewer.
add_executable(labelled_page EXCLUDE_FROM_ALL tests/labelled_page.cpp)
target_link_libraries(labelled_page PRIVATE forkjoin::sim)

if(FORKJOIN_INSTALL)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(fjlab PROPERTIES INSTALL_RPATH ${FORKJOIN_ORIGIN}/${libraries})
  endif()
  install(TARGETS fjlab)
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
