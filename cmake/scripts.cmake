find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
# Scripts name what they import from the root of the tree.
set(FORKJOIN_PYTHON env PYTHONPATH=${PROJECT_SOURCE_DIR} ${Python3_EXECUTABLE} -B)

# forkjoin_script_test(NAME SCRIPT ARGUMENTS...), for a Python script under the current directory.
function(forkjoin_script_test name script)
  add_test(NAME ${name} COMMAND ${FORKJOIN_TEST_LAUNCHER}
    ${FORKJOIN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
endfunction()

# forkjoin_unittest(NAME FILE), for a file of test cases under the current directory.
function(forkjoin_unittest name file)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  # With a WORKING_DIRECTORY, the test would not get the label of its part.
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E chdir ${PROJECT_SOURCE_DIR}
    ${FORKJOIN_TEST_LAUNCHER} ${FORKJOIN_PYTHON} -m unittest ${file})
endfunction()

# forkjoin_examples(NAME PAGES...) makes NAME_native and NAME_simulated, which run their examples.
function(forkjoin_examples name)
  set(manual ${PROJECT_SOURCE_DIR}/tools/manual)
  set(sources ${name}_native.cpp ${name}_simulated.cpp)
  add_custom_command(OUTPUT ${sources}
    COMMAND ${FORKJOIN_PYTHON} ${manual}/examples.py ${sources} ${ARGN}
    DEPENDS ${manual}/examples.py ${ARGN}
    VERBATIM)
  # Both programs need it, and must not each run the command.
  add_custom_target(${name}_sources DEPENDS ${sources})
  foreach(target ${name}_native ${name}_simulated)
    add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    add_dependencies(${target} ${name}_sources)
    target_include_directories(${target} PRIVATE ${manual})
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  target_link_libraries(${name}_native PRIVATE forkjoin::jdk7 forkjoin::jdk8)
  target_link_libraries(${name}_simulated PRIVATE forkjoin::sim)
endfunction()
