set(unittest env PYTHONPATH=${PROJECT_SOURCE_DIR}
  FORKJOIN_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER} FORKJOIN_SYSTEMS=${FORKJOIN_SYSTEMS}
  python3 -B -m unittest)

if(FORKJOIN_TEST_PACKAGING)
  foreach(case Tarball ThreadSanitizer Debugger Deb SharedSubdirectory FetchContent)
    add_test(NAME packaging.${case} COMMAND ${unittest} tools.packaging.test_packaging.${case})
    set_tests_properties(packaging.${case} PROPERTIES LABELS packaging)
  endforeach()
  # These install from this build. They use one core, so the others run beside them.
  set_tests_properties(packaging.Tarball packaging.ThreadSanitizer packaging.Debugger packaging.Deb
    PROPERTIES RESOURCE_LOCK build)
  add_test(NAME packaging.Headers COMMAND ${unittest} tools.packaging.test_headers)
  set_tests_properties(packaging.Headers PROPERTIES LABELS packaging)
endif()

# The preset `systems` sets this.
if(FORKJOIN_SYSTEMS)
  foreach(case MacOS FreeBSD Musl OldGlibc)
    add_test(NAME systems.${case} COMMAND ${unittest} tools.packaging.test_systems.${case})
    # The first time, zig also compiles its own libc++ for each.
    set_tests_properties(systems.${case} PROPERTIES TIMEOUT 3600)
  endforeach()
endif()

if(BUILD_TESTING)
  # Never built: it gives clang-tidy and editors the flags of the outside program.
  add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL
    consumer/main.cpp consumer/plugin.cpp sanitized/optimised.cpp sanitized/squares.cpp)
  target_link_libraries(consumer_sources PRIVATE forkjoin::jdk7 forkjoin::jdk8)
endif()
