# Finds the compiler's two libraries as stance::yaml and stance::jansson, and lists in `stance_missing` those that
# are not there. vcpkg has a CMake package for each; a Linux system or Homebrew has only the header and the library.

function(_stance_find_library name target title)
  if(TARGET stance::${name})
    return()
  elseif(NOT TARGET ${target})
    find_package(${name} CONFIG QUIET)
  endif()
  if(TARGET ${target})
    add_library(stance::${name} INTERFACE IMPORTED)
    target_link_libraries(stance::${name} INTERFACE ${target})
    return()
  endif()
  find_path(STANCE_${name}_INCLUDE_DIR ${name}.h)
  find_library(STANCE_${name}_LIBRARY ${name})
  if(STANCE_${name}_INCLUDE_DIR AND STANCE_${name}_LIBRARY)
    add_library(stance::${name} UNKNOWN IMPORTED)
    set_target_properties(stance::${name} PROPERTIES
      IMPORTED_LOCATION "${STANCE_${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${STANCE_${name}_INCLUDE_DIR}")
  else()
    set(stance_missing ${stance_missing} ${title} PARENT_SCOPE)
  endif()
endfunction()

set(stance_missing "")
_stance_find_library(yaml yaml libyaml)
_stance_find_library(jansson jansson::jansson Jansson)
