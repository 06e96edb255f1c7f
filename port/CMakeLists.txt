if(NOT UNIX)
  message(FATAL_ERROR "forkjoin needs a POSIX system, which ${CMAKE_SYSTEM_NAME} is not. On Windows, use WSL.")
endif()

# The native back end stands on native/linux/ where there is a futex, and else on native/portable/.
include(CheckIncludeFileCXX)
check_include_file_cxx(linux/futex.h FORKJOIN_HAVE_FUTEX)
option(FORKJOIN_PORTABLE "Use only the C++ standard library and POSIX, even on Linux" OFF)
set(platform linux)
if(FORKJOIN_PORTABLE OR NOT FORKJOIN_HAVE_FUTEX)
  set(platform portable)
  message(STATUS "forkjoin: using the portable back end")
endif()
set(FORKJOIN_PLATFORM ${platform} PARENT_SCOPE)

# The same on every back end.
file(GLOB common_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  memory/*.cpp jvm/*.cpp api/*.cpp lambdas/*.cpp pool/*.cpp)
file(GLOB native_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  native/*.cpp native/${platform}/*.cpp)

forkjoin_library(port ${common_sources} ${native_sources})
target_link_libraries(forkjoin_port PUBLIC Threads::Threads)

forkjoin_share_with_simulator(${common_sources})
