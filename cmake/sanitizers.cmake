# Instruments everything with the sanitizer that FORKJOIN_SANITIZER names.

if(FORKJOIN_SANITIZER STREQUAL "thread")
  set(sanitizer_flags -fsanitize=thread)
elseif(FORKJOIN_SANITIZER STREQUAL "address")
  set(sanitizer_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
else()
  message(FATAL_ERROR "FORKJOIN_SANITIZER is '${FORKJOIN_SANITIZER}'; use thread or address")
endif()
# A report needs only line tables, which compile and link much faster than full debug information.
add_compile_options(${sanitizer_flags} -O1 -g1 -fno-omit-frame-pointer)
add_link_options(${sanitizer_flags})

# The runtimes of g++ 12 and clang 14 assume at most 28 bits of address-space randomisation, and
# crash at start-up on kernels that use more. CTest therefore starts each test without any.
# A test whose command is not one of our executables puts ${FORKJOIN_TEST_LAUNCHER} in front.
execute_process(COMMAND setarch -R true RESULT_VARIABLE setarch_status ERROR_QUIET)
if(setarch_status EQUAL 0)
  set(FORKJOIN_TEST_LAUNCHER setarch -R)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${FORKJOIN_TEST_LAUNCHER})
else()
  message(WARNING
    "'setarch -R' does not work here, so tests keep address-space randomisation. If they die at "
    "start-up with 'unexpected memory mapping' or 'DEADLYSIGNAL', run "
    "'sudo sysctl vm.mmap_rnd_bits=28' on the host.")
endif()
