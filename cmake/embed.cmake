# forkjoin_embed(OUTPUT ROOT FILES...) keeps OUTPUT, in the current binary directory, up to date as
# a list of C++ initialisers: {"path under ROOT", "text"} for each file.
function(forkjoin_embed output root)
  if(FORKJOIN_LINT)
    # The analysers run on a tree that is configured and never built.
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${output} "{\"\", \"\"},\n")
    return()
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DROOT=${root} "-DFILES=${ARGN}"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(initialisers "")
  foreach(file IN LISTS FILES)
    file(RELATIVE_PATH name ${ROOT} ${file})
    file(READ ${file} text)
    string(APPEND initialisers "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "${initialisers}")
endif()
