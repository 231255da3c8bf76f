# stance_add_charts(TARGET [EMBED] [STRIP] [OUTPUT_DIRECTORY FOLDER] CHART...)
#
# Compiles each NAME.chart to NAME.chartb, and to a header NAME_chart.h that TARGET can include. With EMBED,
# the table is also compiled into TARGET as an array. A chart is compiled again when it, an import or an art
# file changes. FOLDER is by default TARGET_charts in the current binary folder.

# Sets `result` to the shortest end of a chart's path that none of the other charts has, without the extension:
# `moves`, or `boss/moves` if there is a `hero/moves.chart` too. Case does not count, since many disks ignore it.
function(_stance_name_outputs result chart)
  set(others ${ARGN})
  list(REMOVE_ITEM others "${chart}")
  list(TRANSFORM others REPLACE "\\.[^./]*$" "")
  string(TOLOWER "${others};" others)
  get_filename_component(name "${chart}" NAME_WLE)
  get_filename_component(rest "${chart}" DIRECTORY)
  while(TRUE)
    string(TOLOWER "/${name};" ending)
    string(FIND "${others}" "${ending}" clash)
    get_filename_component(part "${rest}" NAME)
    if(clash EQUAL -1 OR part STREQUAL "")
      break()
    endif()
    set(name "${part}/${name}")
    get_filename_component(rest "${rest}" DIRECTORY)
  endwhile()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# Adds the rule that makes the files of `stem` from a chart. Its outputs are named from the binary folder, since a
# depfile cannot hold every character that the path to that folder may have.
function(_stance_add_chart_rule chart stem outputs)
  if(STANCE_COMMAND)
    set(command "${STANCE_COMMAND}")
  elseif(TARGET stance::command)
    set(command "$<TARGET_FILE:stance::command>")
  else()
    message(FATAL_ERROR "stance_add_charts needs the stance command, and this Stance has the runtime alone. "
      "Build it with STANCE_TOOLS and what that needs, or set STANCE_COMMAND to the path of the program.")
  endif()
  file(RELATIVE_PATH near "${CMAKE_CURRENT_BINARY_DIR}" "${stem}")
  if(near MATCHES "^\\.\\./")
    set(near "${stem}") # since `..` leads elsewhere if the binary folder is a link
  endif()
  get_filename_component(folder "${stem}" DIRECTORY)
  set(options "--output=${near}.chartb" "--header=${near}_chart.h" "--depfile=${near}.d")
  if(ARG_EMBED)
    list(APPEND options "--c=${near}_chart.c")
  endif()
  if(ARG_STRIP)
    list(APPEND options --strip)
  endif()
  # For a path with `=`, the depfile has a word that make and Ninja skip, but that CMake takes for a file.
  if(chart MATCHES "=" AND NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/$^")
    file(TOUCH "${CMAKE_CURRENT_BINARY_DIR}/$^")
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${command}" build "${chart}" ${options}
    DEPENDS "${chart}" "${command}"
    DEPFILE "${stem}.d"
    COMMENT "Compiling chart ${near}"
    VERBATIM)
endfunction()

function(stance_add_charts target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "EMBED;STRIP" "OUTPUT_DIRECTORY" "CHARTS")
  set(charts "")
  foreach(chart IN LISTS ARG_UNPARSED_ARGUMENTS ARG_CHARTS)
    get_filename_component(chart "${chart}" ABSOLUTE)
    list(APPEND charts "${chart}")
  endforeach()
  list(REMOVE_DUPLICATES charts)
  if(NOT charts)
    message(FATAL_ERROR "stance_add_charts(${target}) names no chart.")
  endif()
  if(NOT ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY "${target}_charts")
  endif()
  get_filename_component(folder "${ARG_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  # A rule runs only for a target of the folder that added it, and TARGET may belong to another. So each call has a
  # target of its own for its rules. A later call for the same chart and folder, as by a game's tests, shares them.
  get_property(calls GLOBAL PROPERTY stance_chart_calls)
  math(EXPR calls "0${calls} + 1")
  set_property(GLOBAL PROPERTY stance_chart_calls ${calls})
  get_property(earlier_charts GLOBAL PROPERTY "stance_charts_in ${folder}")
  set_property(GLOBAL APPEND PROPERTY "stance_charts_in ${folder}" ${charts})
  set(maker "${target}_charts_${calls}")
  set(new_outputs "")
  set(makers "")

  # A project in C++ alone would silently leave a C file out.
  get_target_property(target_folder ${target} SOURCE_DIR)
  get_directory_property(has_c DIRECTORY "${target_folder}" DEFINITION CMAKE_C_COMPILER_LOADED)

  foreach(chart IN LISTS charts)
    get_property(rule GLOBAL PROPERTY "stance_rule ${folder} ${chart}")
    if(NOT rule)
      _stance_name_outputs(name "${chart}" ${charts} ${earlier_charts})
      set(rule "${ARG_EMBED},${ARG_STRIP}" ${maker} "${folder}/${name}.chartb" "${folder}/${name}_chart.h")
      if(ARG_EMBED)
        list(APPEND rule "${folder}/${name}_chart.c")
      endif()
      set_property(GLOBAL PROPERTY "stance_rule ${folder} ${chart}" ${rule})
      list(SUBLIST rule 2 -1 outputs)
      _stance_add_chart_rule("${chart}" "${folder}/${name}" "${outputs}")
      list(APPEND new_outputs ${outputs})
    endif()
    list(POP_FRONT rule its_options its_maker)
    if(NOT its_options STREQUAL "${ARG_EMBED},${ARG_STRIP}")
      message(FATAL_ERROR "${chart} already goes to ${folder} with other options. Choose another OUTPUT_DIRECTORY.")
    endif()
    list(APPEND makers ${its_maker})
    set_source_files_properties(${rule} TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE)
    target_sources(${target} PRIVATE ${rule})
    if(ARG_EMBED AND NOT has_c)
      list(GET rule -1 array)
      set_source_files_properties("${array}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
    endif()
  endforeach()
  if(new_outputs)
    add_custom_target(${maker} DEPENDS ${new_outputs})
  endif()
  add_dependencies(${target} ${makers})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
