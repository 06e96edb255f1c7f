# forkjoin::sim: the variants and the common part of port/ once more, on the simulated back end,
# with the search and the trace.

# The simulator needs two things that musl lacks. The BSDs keep the second in a library of its own.
include(CheckCXXSourceCompiles)
set(probe [[
  #ifdef __APPLE__
  #define _XOPEN_SOURCE 700
  #pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  #endif
  #include <ucontext.h>
  #include <execinfo.h>
  static ucontext_t context;
  static void* frame;
  static void entry() { backtrace(&frame, 1); }
  int main() { makecontext(&context, entry, 0); }]])
check_cxx_source_compiles("${probe}" FORKJOIN_HAVE_SIM_NEEDS)
set(system_libraries "")
if(NOT FORKJOIN_HAVE_SIM_NEEDS)
  set(system_libraries -lexecinfo)
  list(APPEND CMAKE_REQUIRED_LIBRARIES ${system_libraries})
  check_cxx_source_compiles("${probe}" FORKJOIN_HAVE_SIM_NEEDS_WITH_EXECINFO)
  if(NOT FORKJOIN_HAVE_SIM_NEEDS_WITH_EXECINFO)
    message(STATUS "forkjoin: no forkjoin::sim, since this system lacks makecontext or backtrace")
    return()
  endif()
endif()
set(FORKJOIN_SIM_SYSTEM_LIBRARIES "${system_libraries}" PARENT_SCOPE)

get_property(shared_sources GLOBAL PROPERTY FORKJOIN_SHARED_SOURCES)

set(own_sources "")
foreach(directory sim search trace)
  file(GLOB group CONFIGURE_DEPENDS ${directory}/*.cpp)
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${directory})
  list(APPEND own_sources ${group})
endforeach()

forkjoin_library(sim ${own_sources} designs.cpp ${shared_sources})
# A page shows the line of each step, so the library carries the sources that make steps.
file(GLOB viewer_files CONFIGURE_DEPENDS viewer/*.html viewer/*.css viewer/*.js)
file(GLOB inline_sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/*_variant/include/forkjoin/*/fork_and_join.hpp)
forkjoin_embed(forkjoin_sim viewerAndSources ${PROJECT_SOURCE_DIR}
  ${viewer_files} ${shared_sources} ${inline_sources})
forkjoin_embed(forkjoin_sim lineMap ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/catalogue/line_map.tsv)
target_include_directories(forkjoin_sim PRIVATE . ${FORKJOIN_GENERATED})
target_compile_definitions(forkjoin_sim PUBLIC FORKJOIN_SIM)
target_link_libraries(forkjoin_sim PUBLIC Threads::Threads PRIVATE ${system_libraries})
if(APPLE)
  # Its <ucontext.h> asks for the first, which without the second would hide MAP_ANONYMOUS.
  target_compile_definitions(forkjoin_sim PRIVATE _XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
  target_compile_options(forkjoin_sim PRIVATE -Wno-deprecated-declarations)
endif()
forkjoin_compile_by_directory(forkjoin_sim ${shared_sources})
if(NOT PROJECT_IS_TOP_LEVEL AND NOT FORKJOIN_INSTALL)
  set_target_properties(forkjoin_sim PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
