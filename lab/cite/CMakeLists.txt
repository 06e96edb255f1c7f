set(patterns
  lab/cite/*.py lab/cite/*.tsv tools/*.py
  jdk7_variant/*pp jdk8_variant/*pp port/*pp
  conformance/*_test.cpp conformance/mutants/mutants.json
  conformance/jdks/*.py conformance/jdks/*.json explorer/catalogue/*)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${patterns})

# Permalinks depend on the remote and on the last commit.
foreach(name config logs/HEAD)
  execute_process(COMMAND git rev-parse --path-format=absolute --git-path ${name}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(EXISTS "${path}")
    list(APPEND inputs ${path})
  endif()
endforeach()

set(maps ${CMAKE_CURRENT_BINARY_DIR}/source_map.json ${CMAKE_CURRENT_BINARY_DIR}/details.json)
add_custom_command(OUTPUT ${maps}
  COMMAND ${FORKJOIN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/source_map.py ${maps}
  DEPENDS ${inputs}
  VERBATIM)

add_library(fjlab_cite STATIC
  citation.cpp columns.cpp comment.cpp entries.cpp focus.cpp java_sources.cpp java_spans.cpp
  listing.cpp lookup.cpp markdown.cpp other_names.cpp permalinks.cpp places.cpp query.cpp
  suggestions.cpp)
forkjoin_embed(fjlab_cite sourceMap ${CMAKE_CURRENT_BINARY_DIR} ${maps})
target_include_directories(fjlab_cite PRIVATE ..)
target_link_libraries(fjlab_cite PUBLIC forkjoin_runner fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(fjlab_cite PRIVATE $<$<CONFIG:Release>:-Og>)
set_target_properties(fjlab_cite PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
