# The viewer's page, for `stance view` and `stance debug`. The steps are those of src/web/web.mk.

# Sets `result` to the C file that holds the page. Only the source archive has it ready.
function(_stance_viewer_source result)
  if(EXISTS "${root}/src/web/generated/viewer.c")
    set(${result} src/web/generated/viewer.c PARENT_SCOPE)
  elseif(STANCE_VIEWER)
    _stance_bundle_viewer("${PROJECT_BINARY_DIR}/web")
    set(${result} "${PROJECT_BINARY_DIR}/web/viewer.c" PARENT_SCOPE)
  else()
    message(STATUS "Stance: building without the viewer, which -DSTANCE_VIEWER=ON adds")
    set(${result} src/web/no_viewer.c PARENT_SCOPE)
  endif()
endfunction()

function(_stance_build_wasm folder)
  # Apple's clang cannot make WebAssembly, and Homebrew keeps its own off the PATH.
  find_program(STANCE_WASM_CC clang HINTS /opt/homebrew/opt/llvm/bin /usr/local/opt/llvm/bin REQUIRED)
  find_program(STANCE_WASM_LD wasm-ld REQUIRED)
  set(binding_sources ${runtime_sources} ${record_sources})
  list(REMOVE_DUPLICATES binding_sources)
  list(FILTER attach_sources EXCLUDE REGEX "^src/(system/|attach/connection\\.c$)")
  foreach(name binding attach)
    _stance_join(web_${name}.c ${${name}_sources} src/web/${name}.c)
    add_custom_command(OUTPUT "${folder}/${name}.o" DEPENDS "${generated}/web_${name}.c" DEPFILE "${folder}/${name}.d"
      COMMAND "${STANCE_WASM_CC}" -std=c11 --target=wasm32 -ffreestanding -mbulk-memory -Os -w
        "-I${root}/include" "-I${root}/src" -MMD -c "${generated}/web_${name}.c" -o "${folder}/${name}.o" VERBATIM)
  endforeach()
  add_custom_command(OUTPUT "${folder}/stance.wasm" DEPENDS "${folder}/binding.o" "${folder}/attach.o"
    COMMAND "${STANCE_WASM_LD}" "@${root}/src/web/link-options.txt" binding.o attach.o -o stance.wasm
    WORKING_DIRECTORY "${folder}" VERBATIM)
endfunction()

# Node finds packages above the file that imports them, so the page's sources are copied to where npm installs.
function(_stance_bundle_viewer folder)
  find_program(STANCE_NODE node REQUIRED)
  find_program(STANCE_NPM NAMES npm.cmd npm REQUIRED)
  _stance_build_wasm("${folder}")
  file(READ "${root}/.ci/package.json" manifest)
  foreach(name esbuild three @dagrejs/dagre)
    string(JSON wanted GET "${manifest}" devDependencies ${name})
    list(APPEND packages "\"${name}\": \"${wanted}\"")
  endforeach()
  list(JOIN packages ", " packages)
  file(CONFIGURE OUTPUT "${folder}/package.json" CONTENT "{ \"dependencies\": { \${packages} } }\n")
  add_custom_command(OUTPUT "${folder}/installed" DEPENDS "${folder}/package.json"
    COMMAND "${STANCE_NPM}" install --prefer-offline --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
    COMMAND "${CMAKE_COMMAND}" -E touch installed
    WORKING_DIRECTORY "${folder}" VERBATIM)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS "${root_pattern}/src/web/*")
  add_custom_command(OUTPUT "${folder}/viewer.c" DEPENDS "${folder}/installed" "${folder}/stance.wasm" ${page_sources}
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${root}/src/web" src/web
    COMMAND "${STANCE_NODE}" src/web/bundle.mjs stance.wasm viewer.c
    WORKING_DIRECTORY "${folder}" VERBATIM)
endfunction()
