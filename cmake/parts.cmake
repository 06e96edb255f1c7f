# A run builds and tests only the parts that it can tell something about. tools/matrix_cells.py
# says which those are for each cell.

function(forkjoin_depend_on_directory target directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(each IN LISTS targets)
    get_target_property(excluded ${each} EXCLUDE_FROM_ALL)
    if(NOT excluded)
      add_dependencies(${target} ${each})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    forkjoin_depend_on_directory(${target} ${child})
  endforeach()
endfunction()

# forkjoin_part(NAME DIRECTORIES...) adds the directories. The target part-NAME builds them, and
# their tests get the label part-NAME.
function(forkjoin_part name)
  if(NOT TARGET part-${name})
    add_custom_target(part-${name})
  endif()
  set(CMAKE_DIRECTORY_LABELS part-${name})
  foreach(directory IN LISTS ARGN)
    add_subdirectory(${directory})
    forkjoin_depend_on_directory(part-${name} ${directory})
  endforeach()
endfunction()
