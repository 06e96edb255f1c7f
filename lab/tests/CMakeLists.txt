# test_NAME.py tries one subcommand as a user would, and test_program.py what they share.
foreach(name audit cite cite_code cite_comments cite_topics compare costs decode diagnose
    diagnose_input explore learn model program redesign sweep trace)
  forkjoin_unittest(fjlab.${name} test_${name}.py)
  set_tests_properties(fjlab.${name} PROPERTIES ENVIRONMENT FJLAB=$<TARGET_FILE:fjlab>)
endforeach()
# These start thousands of processes or simulations, each with one thread, which only an optimised
# build gets through quickly.
set_tests_properties(fjlab.audit fjlab.cite fjlab.cite_code fjlab.costs fjlab.diagnose
  fjlab.explore fjlab.redesign PROPERTIES LABELS in-bulk)
# These run one thread at a time, which leaves ThreadSanitizer little to find.
if(FORKJOIN_SANITIZER STREQUAL "thread")
  set_tests_properties(fjlab.cite_topics fjlab.diagnose_input fjlab.trace
    PROPERTIES LABELS in-bulk)
endif()

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/explorer/catalogue/topics/examples/*.cpp)
foreach(variant jdk7 jdk8)
  add_executable(topic_examples_${variant} ${examples})
  forkjoin_compile_for(${variant} topic_examples_${variant})
  target_link_libraries(topic_examples_${variant} PRIVATE forkjoin::${variant})
  target_compile_options(topic_examples_${variant} PRIVATE -O0)
  set_target_properties(topic_examples_${variant} PROPERTIES UNITY_BUILD ON)
  set_property(TEST fjlab.cite_comments APPEND PROPERTY
    ENVIRONMENT EXAMPLES_${variant}=$<TARGET_FILE:topic_examples_${variant}>)
endforeach()

add_executable(diagnose_snapshots ../diagnose/samples/snapshots.cpp)
target_link_libraries(diagnose_snapshots PRIVATE forkjoin::jdk7 forkjoin::jdk8)
set_property(TEST fjlab.diagnose APPEND PROPERTY ENVIRONMENT SNAPSHOTS=$<TARGET_FILE:diagnose_snapshots>)

add_executable(fjlab_wrong wrong_answers.cpp $<TARGET_OBJECTS:fjlab>)
get_target_property(libraries fjlab LINK_LIBRARIES)
target_link_libraries(fjlab_wrong PRIVATE ${libraries})
set_property(TEST fjlab.sweep APPEND PROPERTY ENVIRONMENT FJLAB_WRONG=$<TARGET_FILE:fjlab_wrong>)
forkjoin_unittest(fjlab.fmt_includes test_fmt_includes.py)
