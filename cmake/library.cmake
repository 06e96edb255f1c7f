# How a run path names the folder of the file that has it, and what whoever links a library must add.
set(FORKJOIN_ORIGIN $ORIGIN)
set(FORKJOIN_LINK_FLAGS "")
if(APPLE)
  set(FORKJOIN_ORIGIN @loader_path)
  # These are defined only under a sanitizer, and Apple's linker must be told that they may be absent.
  set(FORKJOIN_LINK_FLAGS asan_address_is_poisoned asan_addr_is_in_fake_stack
    asan_unpoison_memory_region sanitizer_finish_switch_fiber asan_set_error_report_callback
    sanitizer_start_switch_fiber tsan_create_fiber tsan_destroy_fiber tsan_get_current_fiber
    tsan_switch_to_fiber)
  list(TRANSFORM FORKJOIN_LINK_FLAGS PREPEND -Wl,-U,___)
endif()

# forkjoin_library(NAME SOURCES...) makes forkjoin_NAME and forkjoin::NAME, with the current
# directory's include/ as its public headers.
function(forkjoin_library name)
  add_library(forkjoin_${name} ${ARGN})
  add_library(forkjoin::${name} ALIAS forkjoin_${name})
  target_compile_features(forkjoin_${name} PUBLIC cxx_std_20)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(forkjoin_${name}
      PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  endif()
  # The files are split for the reader. As one unit, fork and join inline across them.
  set_target_properties(forkjoin_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  forkjoin_distribute(${name})
endfunction()

# Fits a library for installation, and for use as or inside a shared object.
function(forkjoin_distribute name)
  set_property(GLOBAL APPEND PROPERTY FORKJOIN_LIBRARIES forkjoin_${name})
  set_target_properties(forkjoin_${name} PROPERTIES
    FORKJOIN_IS_LIBRARY ON
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON
    # No symbol is marked for export, so a parent's hidden visibility must not apply.
    CXX_VISIBILITY_PRESET default
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH ${FORKJOIN_ORIGIN})
  if(APPLE)
    target_link_options(forkjoin_${name} PUBLIC ${FORKJOIN_LINK_FLAGS})
    return()
  endif()
  # Position-independent code would otherwise lose inlining between the library's own functions.
  target_compile_options(forkjoin_${name} PRIVATE -fno-semantic-interposition)
  # The common pool's workers outlive any dlclose, so a shared library's code must stay mapped.
  target_link_options(forkjoin_${name} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:LINKER:-z,nodelete>)
endfunction()

# Has these sources of the current directory compiled a second time, into forkjoin::sim.
function(forkjoin_share_with_simulator)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_property(GLOBAL APPEND PROPERTY FORKJOIN_SHARED_SOURCES ${ARGN})
endfunction()

# For a target that compiles code of these designs. A copy is for experiments, and a line that is
# taken out of one often leaves something unused.
function(forkjoin_allow_warnings_of_copies target)
  set(copies ${ARGN})
  list(REMOVE_ITEM copies jdk7 jdk8)
  if(FORKJOIN_WERROR AND NOT "${copies}" STREQUAL "")
    target_compile_options(${target} PRIVATE -Wno-error)
  endif()
endfunction()

# For a target that compiles those sources against another back end. Each directory is one unit,
# since the variants use the same names for different things.
function(forkjoin_compile_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  list(TRANSFORM FORKJOIN_DESIGNS APPEND _variant OUTPUT_VARIABLE variants)
  foreach(directory port ${variants})
    target_include_directories(${target}
      PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${directory}/include>)
    set(group ${ARGN})
    list(FILTER group INCLUDE REGEX "/${directory}/([a-z]+/)?[^/]+$")
    set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${directory})
  endforeach()
  forkjoin_allow_warnings_of_copies(${target} ${FORKJOIN_DESIGNS})
endfunction()
