# forkjoin::NAME_tsan for each design: the native libraries once more, for programs that use
# -fsanitize=thread. forkjoin::sim needs no such build, since it runs on one real thread.

function(forkjoin_tsan_library name)
  get_target_property(directory forkjoin_${name} SOURCE_DIR)
  get_target_property(sources forkjoin_${name} SOURCES)
  get_target_property(libraries forkjoin_${name} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM sources PREPEND ${directory}/)
  list(TRANSFORM libraries REPLACE "^forkjoin_port$" forkjoin_port_tsan)

  set(target forkjoin_${name}_tsan)
  forkjoin_library(${name}_tsan ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${directory}/include>)
  target_link_libraries(${target} PUBLIC ${libraries})
  target_compile_options(${target} PRIVATE -fsanitize=thread -O1 -g1 -fno-omit-frame-pointer)
  if(APPLE)
    # Its linker would not otherwise leave the sanitizer's runtime to the program.
    target_link_options(${target} PRIVATE LINKER:-undefined,dynamic_lookup)
  endif()
  if(NOT FORKJOIN_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

foreach(name port ${FORKJOIN_DESIGNS})
  forkjoin_tsan_library(${name})
endforeach()

# Only the program links the sanitizer's runtime, so that clang can use what g++ has built.
foreach(design IN LISTS FORKJOIN_DESIGNS)
  forkjoin_allow_warnings_of_copies(forkjoin_${design}_tsan ${design})
  target_compile_options(forkjoin_${design}_tsan INTERFACE -fsanitize=thread)
  target_link_options(forkjoin_${design}_tsan INTERFACE -fsanitize=thread)
endforeach()
