# A relocatable prefix: nothing installed names an absolute path.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# What is built only to be installed.
set(extras "")
if(FORKJOIN_BUILD_TSAN)
  list(TRANSFORM FORKJOIN_DESIGNS REPLACE ".+" "forkjoin_\\0_tsan" OUTPUT_VARIABLE extras)
endif()
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  # Compiled only for its debug information, which printers.py loads beside optimised libraries. A
  # template is described only if it is instantiated.
  set(source "#include <forkjoin/port/base/description.hpp>\n")
  foreach(design IN LISTS FORKJOIN_DESIGNS)
    string(APPEND source "#include \"${PROJECT_SOURCE_DIR}/${design}_variant/pool_core.hpp\"
      static_assert(sizeof(forkjoin::${design}::Registry) + sizeof(forkjoin::${design}::TaskArray) > 0);\n")
  endforeach()
  file(CONFIGURE OUTPUT gdb_types.cpp CONTENT "@source@" @ONLY)
  add_library(forkjoin_gdb_types OBJECT ${PROJECT_BINARY_DIR}/gdb_types.cpp)
  target_link_libraries(forkjoin_gdb_types PRIVATE ${FORKJOIN_DESIGN_LIBRARIES})
  target_compile_options(forkjoin_gdb_types PRIVATE -g -gz -fno-lto -fno-eliminate-unused-debug-types
    $<IF:$<CXX_COMPILER_ID:GNU>,-femit-class-debug-always,-fstandalone-debug>)
  list(APPEND extras forkjoin_gdb_types)
endif()
# ./run builds only what fjlab needs, and that build can be installed too.
if(extras)
  list(JOIN extras " " extras)
  install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${CMAKE_BINARY_DIR}]]
    --config [[$<CONFIG>]] --target ${extras} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)")
endif()

get_property(libraries GLOBAL PROPERTY FORKJOIN_LIBRARIES)
install(TARGETS ${libraries} EXPORT forkjoin
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
list(TRANSFORM FORKJOIN_DESIGNS APPEND _variant OUTPUT_VARIABLE includes)
list(APPEND includes port explorer)
list(TRANSFORM includes REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/include")
install(CODE "set(includes [[${includes}]])\nset(destination [[${CMAKE_INSTALL_INCLUDEDIR}]])")
install(SCRIPT cmake/install_headers.cmake)
install(CODE "set(source [[${PROJECT_SOURCE_DIR}]])
  set(destination [[${CMAKE_INSTALL_DATAROOTDIR}/doc/forkjoin]])")
install(SCRIPT cmake/install_manual.cmake)
# The manual's commands name scenarios and Java programs that no link does.
install(DIRECTORY explorer/catalogue DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/forkjoin/explorer)
# Where Debian looks for it.
install(FILES docs/provenance.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/forkjoin RENAME copyright)
set(gdb_directory ${CMAKE_INSTALL_DATAROOTDIR}/forkjoin/gdb)
install(FILES lab/gdb/printers.py DESTINATION ${gdb_directory})
if(TARGET forkjoin_gdb_types)
  # It depends on the processor, so only a link to it may lie under share/.
  install(FILES $<TARGET_OBJECTS:forkjoin_gdb_types> DESTINATION ${CMAKE_INSTALL_LIBDIR}/forkjoin
    RENAME gdb_types.o)
  file(RELATIVE_PATH types
    ${CMAKE_INSTALL_FULL_DATAROOTDIR}/forkjoin/gdb ${CMAKE_INSTALL_FULL_LIBDIR}/forkjoin/gdb_types.o)
  file(CREATE_LINK ${types} ${PROJECT_BINARY_DIR}/types.debug SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/types.debug DESTINATION ${gdb_directory})
endif()

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/forkjoin)
install(EXPORT forkjoin NAMESPACE forkjoin:: FILE forkjoin-targets.cmake
  DESTINATION ${package_directory})
write_basic_package_version_file(forkjoin-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/forkjoin-config.cmake forkjoin-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/forkjoin-config.cmake cmake/tsan_choice.cmake
  ${PROJECT_BINARY_DIR}/forkjoin-config-version.cmake DESTINATION ${package_directory})

function(install_pkg_config name libraries definitions)
  file(RELATIVE_PATH headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(APPEND libraries ${FORKJOIN_LINK_FLAGS})
  list(JOIN libraries " " libraries)
  configure_file(cmake/forkjoin.pc.in forkjoin-${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/forkjoin-${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
foreach(variant IN LISTS FORKJOIN_DESIGNS)
  install_pkg_config(${variant} "-lforkjoin_${variant} -lforkjoin_port" "")
  if(FORKJOIN_BUILD_TSAN)
    install_pkg_config(${variant}-tsan
      "-lforkjoin_${variant}_tsan -lforkjoin_port_tsan -fsanitize=thread" -fsanitize=thread)
  endif()
endforeach()
if(TARGET forkjoin::sim)
  set(libraries -lforkjoin_sim ${FORKJOIN_SIM_SYSTEM_LIBRARIES})
  install_pkg_config(sim "${libraries}" -DFORKJOIN_SIM)
endif()
