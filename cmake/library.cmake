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
  if(NOT FORKJOIN_LINT)
    set_target_properties(forkjoin_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  forkjoin_warnings(forkjoin_${name})
endfunction()

# Has these sources of the current directory compiled a second time, into forkjoin::sim.
function(forkjoin_share_with_simulator)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_property(GLOBAL APPEND PROPERTY FORKJOIN_SHARED_SOURCES ${ARGN})
endfunction()
