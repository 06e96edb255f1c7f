# Programs that were written against each release, built against today's libraries by ./run release.
include_directories(.)
add_compile_options(-O0)
add_executable(release_replay replay.cpp bodies.cpp)
target_link_libraries(release_replay PRIVATE forkjoin_runner)
add_custom_target(release_programs DEPENDS release_replay)

# They cannot be changed to suit a later compiler's warnings.
add_compile_options(-w)
file(GLOB manuals CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/conformance/releases/*/examples.md)
foreach(manual IN LISTS manuals)
  cmake_path(GET manual PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)
  set(prefix release_${release})
  file(GLOB signatures CONFIGURE_DEPENDS ${folder}/api.cpp)

  forkjoin_examples(${prefix} ${manual})
  target_sources(${prefix}_native PRIVATE ${signatures})
  target_sources(${prefix}_simulated PRIVATE ${signatures})
  add_dependencies(release_programs ${prefix}_native ${prefix}_simulated)
endforeach()
