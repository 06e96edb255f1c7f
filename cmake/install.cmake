# A relocatable prefix: nothing installed names an absolute path.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(libraries GLOBAL PROPERTY FORKJOIN_LIBRARIES)
install(TARGETS ${libraries} EXPORT forkjoin
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY port/include/ jdk7_variant/include/ jdk8_variant/include/ TYPE INCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/forkjoin)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/forkjoin)
install(FILES lab/gdb/printers.py DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/forkjoin/gdb)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/forkjoin)
install(EXPORT forkjoin NAMESPACE forkjoin:: FILE forkjoin-targets.cmake
  DESTINATION ${package_directory})
write_basic_package_version_file(forkjoin-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/forkjoin-config.cmake ${PROJECT_BINARY_DIR}/forkjoin-config-version.cmake
  DESTINATION ${package_directory})

function(install_pkg_config name libraries definitions)
  file(RELATIVE_PATH headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/forkjoin.pc.in forkjoin-${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/forkjoin-${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(jdk7 "-lforkjoin_jdk7 -lforkjoin_port" "")
install_pkg_config(jdk8 "-lforkjoin_jdk8 -lforkjoin_port" "")
if(TARGET forkjoin_sim)
  install_pkg_config(sim -lforkjoin_sim -DFORKJOIN_SIM)
endif()
