set(CPACK_GENERATOR TGZ DEB)
# Debian asks for an address. The project has none, so this is one that reaches nobody.
set(CPACK_PACKAGE_CONTACT "The forkjoin project <forkjoin@example.org>")
set(CPACK_PACKAGE_VENDOR forkjoin)
set(CPACK_PACKAGE_DESCRIPTION
  "The libraries, their headers, and fjlab, which compares the two designs.")
set(CPACK_PACKAGE_FILE_NAME forkjoin-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES /build/ /\\.git)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)

# Debian also asks for a changelog in its own form.
set(changelog ${PROJECT_BINARY_DIR}/changelog)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${changelog} "forkjoin (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
  "  * CHANGELOG.md, beside this file, has the changes.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
execute_process(COMMAND gzip -9 -n -f ${changelog})
install(FILES ${changelog}.gz DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/forkjoin OPTIONAL)
