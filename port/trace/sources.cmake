# Sets trace_sources, for forkjoin::sim.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

set(trace_sources
  analysis.cpp counts.cpp json.cpp narrative.cpp page.cpp perfetto.cpp queues.cpp run.cpp
  summary.cpp threads.cpp trace.cpp)
list(TRANSFORM trace_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set_source_files_properties(${trace_sources} PROPERTIES UNITY_GROUP trace)

# A page shows the line of each step, so the library carries the sources that make steps.
set(viewer_files page.html style.css common.js timeline.js state.js panel.js main.js)
list(TRANSFORM viewer_files PREPEND ${CMAKE_CURRENT_LIST_DIR}/viewer/)
forkjoin_embed(trace_files.inc ${PROJECT_SOURCE_DIR} ${viewer_files} ${shared_sources})
list(APPEND trace_sources
  ${CMAKE_CURRENT_LIST_DIR}/embedded.cpp ${CMAKE_CURRENT_BINARY_DIR}/trace_files.inc)
