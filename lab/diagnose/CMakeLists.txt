find_package(Iconv REQUIRED)

add_library(fjlab_diagnose STATIC
  counts.cpp
  diagnosis.cpp
  dump_lines.cpp
  evidence.cpp
  facts.cpp
  graph.cpp
  input.cpp
  markdown.cpp
  movement.cpp
  quoting.cpp
  rules.cpp
  rules_of_blocking.cpp
  rules_of_counts.cpp
  rules_of_cycles.cpp
  rules_of_waste.cpp
  stack.cpp
  thread_dump.cpp
  waits.cpp)
target_include_directories(fjlab_diagnose PUBLIC ..)
target_link_libraries(fjlab_diagnose PRIVATE fmt::fmt Iconv::Iconv forkjoin_runner)

if(BUILD_TESTING)
  add_executable(diagnose_snapshots samples/snapshots.cpp)
  target_link_libraries(diagnose_snapshots PRIVATE forkjoin::jdk7 forkjoin::jdk8)
  forkjoin_unittest(fjlab.diagnose_input ../tests/test_diagnose_input.py)
  set_tests_properties(fjlab.diagnose_input PROPERTIES ENVIRONMENT FJLAB=$<TARGET_FILE:fjlab>)
  if(FORKJOIN_SANITIZER STREQUAL "thread")
    set_tests_properties(fjlab.diagnose_input PROPERTIES LABELS in-bulk)
  endif()
endif()
