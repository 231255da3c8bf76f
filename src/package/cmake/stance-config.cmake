# The CMake package of Stance.
#
#   stance::stance     the runtime
#   stance::compiler   the compiler as a library, with the runtime
#   stance::attach     attaches a game to `stance debug`, with the runtime
#   stance::command    the `stance` program
#   stance_add_charts  compiles charts at build time

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE "Stance's package needs CMake 3.20 or later.")
  return()
endif()
cmake_policy(VERSION 3.20)

if(NOT TARGET stance::stance)
  include("${CMAKE_CURRENT_LIST_DIR}/stance-targets.cmake")
endif()
# A library that is missing matters only to a game that links the static compiler.
if(TARGET stance::compiler)
  include("${CMAKE_CURRENT_LIST_DIR}/stance-dependencies.cmake")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/stance-charts.cmake")
