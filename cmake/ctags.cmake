# fjlab's build runs the first of these names that is on the PATH. On macOS and the BSDs, plain ctags
# is another program.
find_program(ctags NAMES ctags-universal uctags ctags NO_CACHE
  PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
execute_process(COMMAND ${ctags} --version OUTPUT_VARIABLE ctags_version ERROR_QUIET)
if(NOT ctags_version MATCHES "^Universal Ctags")
  message(FATAL_ERROR "Building fjlab needs Universal Ctags on the PATH, as ctags-universal, uctags or the "
    "first ctags. -DFORKJOIN_BUILD_LAB=OFF builds the libraries alone.")
endif()
