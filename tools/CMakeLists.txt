# Tests of the checking machinery itself.

foreach(name ctags layers long_run matrix mistakes run wait_patterns)
  forkjoin_unittest(tools.${name} tests/test_${name}.py)
endforeach()

# The tests are not optimised under a sanitizer, but users' programs are, and the headers with them.
if(FORKJOIN_SANITIZER)
  set(levels O2)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND levels O1)
  endif()
  foreach(level IN LISTS levels)
    add_executable(optimised_${level} packaging/sanitized/optimised.cpp)
    target_compile_options(optimised_${level} PRIVATE -${level})
    target_link_libraries(optimised_${level} PRIVATE forkjoin::jdk8)
    add_test(NAME optimised.${level} COMMAND optimised_${level})
  endforeach()
endif()

add_subdirectory(canary)
add_subdirectory(manual)
