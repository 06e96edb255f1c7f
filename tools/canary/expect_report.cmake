execute_process(COMMAND ${CANARY} ${FAULT} RESULT_VARIABLE status ERROR_VARIABLE output)
if(status EQUAL 0 OR NOT output MATCHES "${REPORT}")
  message(FATAL_ERROR "The sanitizer is not live: '${FAULT}' should fail with '${REPORT}', "
    "but it ended with status ${status} and printed:\n${output}")
endif()
