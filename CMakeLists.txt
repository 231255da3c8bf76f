# Builds Stance with CMake, by itself or inside a game's build. docs/install.md has the targets and the options.
# The tests, the examples and the viewer's bundle are built by the Makefile.

cmake_minimum_required(VERSION 3.20)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "A build here would replace the Makefile. Name another folder: cmake -B build/cmake")
endif()
file(STRINGS include/stance/stance.h version_line REGEX "define STANCE_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
file(STRINGS Makefile soversion_line REGEX "^SOVERSION :=")
string(REGEX MATCH "[0-9]+" soversion "${soversion_line}")
project(stance VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_alone)
option(STANCE_TOOLS "Build the compiler library and the command, beside the runtime" ON)
option(STANCE_INSTALL "Install Stance" ${is_alone})
if(is_alone AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(generated "${PROJECT_BINARY_DIR}/gen")
include(src/package/cmake/sources.cmake)
include(src/package/cmake/targets.cmake)
include(src/package/cmake/stance-charts.cmake)

set(library_type STATIC)
if(STANCE_SHARED OR (BUILD_SHARED_LIBS AND NOT DEFINED STANCE_SHARED))
  set(library_type SHARED)
endif()

_stance_add_runtime(stance ${library_type})
add_library(stance::stance ALIAS stance)
_stance_add_attach(${library_type})
add_library(stance::attach ALIAS stance-attach)

if(STANCE_TOOLS)
  include(src/package/cmake/stance-dependencies.cmake)
  _stance_find_grammar_tools()
  list(JOIN stance_missing ", " missing)
  if(missing AND is_alone)
    message(FATAL_ERROR "The compiler and the command need: ${missing}. "
      "Install that, or pass -DSTANCE_TOOLS=OFF to build the runtime alone.")
  elseif(missing)
    message(STATUS "Stance: building the runtime alone, since the compiler and the command need: ${missing}")
  else()
    _stance_add_tools(${library_type})
    add_library(stance::compiler ALIAS stance-compiler)
    add_executable(stance::command ALIAS stance-command)
  endif()
endif()

if(STANCE_INSTALL)
  include(src/package/cmake/install.cmake)
endif()
