cmake_minimum_required(VERSION 3.25)
project(forkjoin
  VERSION 0.3.0
  DESCRIPTION "Java's ForkJoinPool in C++20, in its JDK 7 and JDK 8 designs"
  LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/top_level.cmake)
endif()
include(cmake/embed.cmake)
include(cmake/library.cmake)
find_package(Threads REQUIRED)
option(FORKJOIN_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

# The libraries. A parent project gets these and nothing else.
add_subdirectory(port)
include(cmake/designs.cmake)
add_subdirectory(explorer)
# A program that uses <forkjoin/gtest.hpp> builds natively too. The libraries do not see it.
set(is_program $<NOT:$<BOOL:$<TARGET_PROPERTY:FORKJOIN_IS_LIBRARY>>>)
target_include_directories(forkjoin_port
  INTERFACE $<BUILD_INTERFACE:$<${is_program}:${PROJECT_SOURCE_DIR}/explorer/include>>)

# Not beside another sanitizer, nor where ThreadSanitizer does not exist.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT FORKJOIN_SANITIZER
    AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*(address|leak|memory)")
  option(FORKJOIN_BUILD_TSAN "Add the libraries for programs with -fsanitize=thread" ON)
else()
  set(FORKJOIN_BUILD_TSAN OFF)
endif()
if(FORKJOIN_BUILD_TSAN)
  include(cmake/tsan_libraries.cmake)
endif()
if(FORKJOIN_INSTALL)
  include(cmake/install.cmake)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/tsan_choice.cmake)
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL forkjoin_choose_tsan)
  return()
endif()

if(NOT TARGET forkjoin::sim AND (FORKJOIN_BUILD_LAB OR BUILD_TESTING))
  message(WARNING "fjlab and the tests need forkjoin::sim, so only the native libraries are built.")
  set(FORKJOIN_BUILD_LAB OFF)
  set(BUILD_TESTING OFF)
endif()

# Tools and tests are most of the code, and optimising them under a sanitizer costs more time than
# it saves.
if(FORKJOIN_SANITIZER)
  add_compile_options(-O0)
endif()

enable_testing()
include(cmake/canary.cmake)
include(cmake/parts.cmake)
if(BUILD_TESTING)
  include(cmake/googletest.cmake)
endif()

if(FORKJOIN_BUILD_LAB OR BUILD_TESTING)
  include(cmake/scripts.cmake)
  forkjoin_part(explorer explorer/language conformance/lockstep)
  forkjoin_part(scripts conformance/jdks)
endif()
if(FORKJOIN_BUILD_LAB)
  forkjoin_part(lab lab)
  forkjoin_part(scripts conformance/mutants)
  add_subdirectory(tools/release EXCLUDE_FROM_ALL)
endif()
if(FORKJOIN_BUILD_WEAK)
  forkjoin_part(weak conformance/weak)
endif()
if(FORKJOIN_BUILD_BENCH)
  add_subdirectory(lab/bench)
endif()
if(FORKJOIN_INSTALL)
  include(cmake/packages.cmake)
  add_subdirectory(tools/packaging)
endif()
if(BUILD_TESTING)
  forkjoin_part(pools conformance conformance/soak lab/gdb tools/canary)
  forkjoin_part(explorer explorer/tests tools/manual)
  forkjoin_part(scripts conformance/checklists tools/tests)
endif()
