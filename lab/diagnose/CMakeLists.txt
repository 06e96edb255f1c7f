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
