# Each folder NAME_variant/ that has a description is a design, and becomes forkjoin::NAME.
file(GLOB found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *_variant/added/description.cpp)
list(TRANSFORM found REPLACE "_variant/.*" "")
# The released ones come first in every report.
set(FORKJOIN_DESIGNS jdk7 jdk8 ${found})
list(REMOVE_DUPLICATES FORKJOIN_DESIGNS)
set_property(GLOBAL PROPERTY FORKJOIN_DESIGNS ${FORKJOIN_DESIGNS})
list(TRANSFORM FORKJOIN_DESIGNS PREPEND forkjoin:: OUTPUT_VARIABLE FORKJOIN_DESIGN_LIBRARIES)

foreach(design IN LISTS FORKJOIN_DESIGNS)
  add_subdirectory(${design}_variant)
  forkjoin_allow_warnings_of_copies(forkjoin_${design} ${design})
  set(FORKJOIN_COMPLETERS_IN_${design} 0)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${design}_variant/include/forkjoin/${design}/completer.hpp)
    set(FORKJOIN_COMPLETERS_IN_${design} 1)
  endif()
endforeach()

# For a source that lists the designs: it defines FORKJOIN_DESIGN(name), and includes this file.
list(JOIN FORKJOIN_DESIGNS ") FORKJOIN_DESIGN(" calls)
set(FORKJOIN_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${FORKJOIN_GENERATED}/designs.inc CONTENT "FORKJOIN_DESIGN(${calls})\n")

# For a target whose sources are written once, and compiled for each design.
function(forkjoin_compile_for design target)
  target_compile_definitions(${target} PRIVATE
    FORKJOIN_VARIANT=${design}
    FORKJOIN_VARIANT_HEADER=<forkjoin/${design}.hpp>
    FORKJOIN_VARIANT_INTERNALS=<${design}_variant/pool_core.hpp>
    FORKJOIN_VARIANT_HAS_COMPLETERS=${FORKJOIN_COMPLETERS_IN_${design}})
  forkjoin_allow_warnings_of_copies(${target} ${design})
endfunction()
