# Turns on the project's warnings for one target, privately. A parent project's build gets none.
function(forkjoin_warnings target)
  if(NOT forkjoin_IS_TOP_LEVEL)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
    # Java evaluates operands left to right. These catch code that relies on the same in C++.
    $<$<CXX_COMPILER_ID:GNU>:-Wsequence-point>
    $<$<CXX_COMPILER_ID:Clang>:-Wunsequenced>
    $<$<BOOL:${FORKJOIN_WERROR}>:-Werror>)
endfunction()
