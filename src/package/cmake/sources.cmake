# Makes the lists of sources from src/sources.mk, as the Makefile does, and the sources that are generated.

set(root "${PROJECT_SOURCE_DIR}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/sources.mk include/stance/stance.h)

# Sets `result` to the C files of the parts that one list of sources.mk names.
function(_stance_sources_in result list_name)
  file(STRINGS "${root}/src/sources.mk" line REGEX "^${list_name} :=")
  string(REGEX REPLACE "^.*:= *" "" parts "${line}")
  separate_arguments(parts)
  set(found "")
  foreach(part IN LISTS parts)
    set(files ${all_sources})
    list(FILTER files INCLUDE REGEX "^src/${part}(/|$)")
    list(APPEND found ${files})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

string(REGEX REPLACE "[][*?]" "[\\0]" root_pattern "${root}")
file(GLOB_RECURSE all_sources RELATIVE "${root}" CONFIGURE_DEPENDS "${root_pattern}/src/*.c")
if(WIN32)
  list(FILTER all_sources EXCLUDE REGEX "^src/system/posix/")
else()
  list(FILTER all_sources EXCLUDE REGEX "^src/system/windows/")
endif()

_stance_sources_in(runtime_sources RUNTIME_PARTS)
_stance_sources_in(not_runtime_sources NOT_RUNTIME_PARTS)
_stance_sources_in(compiler_sources COMPILER_PARTS)
_stance_sources_in(separate_sources SEPARATE_PARTS)
set(command_sources ${all_sources})
list(REMOVE_ITEM command_sources ${runtime_sources} ${compiler_sources} ${separate_sources})
list(REMOVE_ITEM runtime_sources ${not_runtime_sources})

# Joins sources into one file, so that the compiler sees all of a tick at once and only `stance_` names are visible.
function(_stance_join name)
  list(TRANSFORM ARGN REPLACE "^src/(.*)$" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" lines)
  file(CONFIGURE OUTPUT "${generated}/${name}" @ONLY CONTENT [[
#define ONE_FILE
#if defined(__GNUC__) || defined(__clang__)
#define INTERNAL static __attribute__((unused))
#else
#define INTERNAL static
#endif
#include "table/portable.h"
@lines@]])
endfunction()

_stance_sources_in(record_sources RECORD_PARTS)
_stance_sources_in(attach_sources ATTACH_PARTS)
_stance_join(stance_attach.c ${attach_sources})
_stance_join(runtime.c ${runtime_sources})
_stance_join(record.c ${record_sources})

# Adds to `stance_missing` what is needed to generate the lexer and the parser. The source archive needs neither.
macro(_stance_find_grammar_tools)
  if(NOT EXISTS "${root}/grammar/generated")
    find_program(STANCE_RE2C re2c)
    find_program(STANCE_LEMON lemon)
    if(NOT STANCE_RE2C OR NOT STANCE_LEMON)
      list(APPEND stance_missing "re2c and Lemon (or the source archive in place of a clone)")
    endif()
  endif()
endmacro()

# Sets `result` to the lexer's and the parser's C files, with the commands of grammar/grammar.mk.
function(_stance_generate_grammar result)
  set(folder "${root}/grammar/generated")
  if(NOT EXISTS "${folder}")
    set(folder "${generated}/syntax")
    file(MAKE_DIRECTORY "${folder}")
    foreach(name lexer plain_name)
      add_custom_command(OUTPUT "${folder}/${name}.c" DEPENDS grammar/${name}.re grammar/words.re
        COMMAND "${STANCE_RE2C}" -W --utf8 --input-encoding utf8 --no-generation-date --no-debug-info
          grammar/${name}.re -o "${folder}/${name}.c"
        WORKING_DIRECTORY "${root}" VERBATIM)
    endforeach()
    add_custom_command(OUTPUT "${folder}/parser.c" DEPENDS grammar/parser.y
      COMMAND "${STANCE_LEMON}" -q "-d${folder}" grammar/parser.y
      WORKING_DIRECTORY "${root}" VERBATIM)
  endif()
  set(${result} "${folder}/lexer.c" "${folder}/plain_name.c" "${folder}/parser.c" PARENT_SCOPE)
endfunction()

# Writes a header that puts `stance_inner_` before each function and array that these files define for one another.
# In a static library those are global names, which could clash with a game's or with Jansson's, and not every
# system has a tool that hides them afterwards. A definition is known by starting at the start of its line.
function(_stance_write_inner_names header)
  set(definitions "")
  foreach(file IN LISTS ARGN)
    file(READ "${root}/${file}" text)
    string(REGEX REPLACE "\\[| =" "(" text "${text}")
    string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_ *]*[ *\n][a-z][a-z0-9_]*\\(" found "${text}")
    list(APPEND definitions ${found})
  endforeach()
  list(FILTER definitions EXCLUDE REGEX "^\n(static|typedef|extern) |[ *\n](stance_[a-z0-9_]*|main)\\($")
  list(TRANSFORM definitions REPLACE "^.*[ *\n]([a-z0-9_]+)\\($" "#define \\1 stance_inner_\\1\n")
  list(JOIN definitions "" definitions)
  file(CONFIGURE OUTPUT "${header}" CONTENT "@definitions@" @ONLY)
endfunction()
