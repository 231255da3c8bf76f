# How the runtime, the compiler library and the command are compiled and linked.

# What all of them share. None of it reaches the game's own files.
function(_stance_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  if(NOT is_alone AND NOT STANCE_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_include_directories(${target} BEFORE PRIVATE src)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _USE_MATH_DEFINES)
  else()
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
  endif()
  # Many games turn on fast arithmetic for their whole build, which would make results differ between machines.
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /fp:precise)
  else()
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off)
    target_link_options(${target} PRIVATE -fno-fast-math)
  endif()
  if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64" AND NOT MSVC AND NOT EMSCRIPTEN)
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  endif()
endfunction()

function(_stance_add_library target type)
  add_library(${target} ${type} ${ARGN})
  _stance_configure(${target})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}/include>")
  set_target_properties(${target} PROPERTIES SOVERSION ${soversion})
  if(WIN32 AND type STREQUAL "SHARED")
    target_compile_definitions(${target} PRIVATE "STANCE_API=__declspec(dllexport)")
    set_target_properties(${target} PROPERTIES PREFIX "")
  elseif(UNIX)
    target_link_libraries(${target} PRIVATE m)
  endif()
endfunction()

function(_stance_add_runtime target type)
  _stance_add_library(${target} ${type} "${generated}/runtime.c" "${generated}/record.c")
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()

function(_stance_use_inner_names target)
  target_link_libraries(${target} PRIVATE stance::yaml stance::jansson)
  target_compile_options(${target} PRIVATE "$<IF:$<BOOL:${MSVC}>,/FI,-include>${generated}/inner_names.h")
endfunction()

function(_stance_add_compiler target type runtime)
  _stance_add_library(${target} ${type} ${compiler_sources} ${grammar_sources})
  _stance_use_inner_names(${target})
  target_link_libraries(${target} PUBLIC ${runtime})
endfunction()

function(_stance_add_tools type)
  _stance_generate_grammar(grammar_sources)
  set_source_files_properties(${grammar_sources} PROPERTIES COMPILE_OPTIONS -w)
  _stance_write_inner_names("${generated}/inner_names.h"
    ${compiler_sources} ${command_sources} grammar/lexer.re grammar/plain_name.re grammar/parser.y)
  _stance_add_compiler(stance-compiler ${type} stance)

  # The command calls the compiler's inner functions, so it always links a static one.
  set(compiler stance-compiler)
  if(type STREQUAL "SHARED")
    set(compiler stance-compiler-static)
    _stance_add_runtime(stance-static STATIC)
    _stance_add_compiler(${compiler} STATIC stance-static)
    add_dependencies(${compiler} stance-compiler) # or both would generate the grammar at once
    set_property(TARGET stance-compiler APPEND PROPERTY INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  endif()

  add_executable(stance-command ${command_sources})
  _stance_configure(stance-command)
  _stance_use_inner_names(stance-command)
  target_link_libraries(stance-command PRIVATE ${compiler})
  set_target_properties(stance-command PROPERTIES OUTPUT_NAME stance PDB_NAME stance-command)
  if(WIN32)
    target_link_libraries(stance-command PRIVATE ws2_32 shell32 advapi32)
    # The limits on nesting assume the 8 MiB of stack that other systems give.
    target_link_options(stance-command PRIVATE "$<IF:$<BOOL:${MINGW}>,LINKER:--stack=,LINKER:/STACK:>8388608")
  endif()
endfunction()
