#!/bin/sh
# Builds Stance with CMake in each way that a game can, and lays out games' charts in each way that CMake allows.
. tests/package/checks.sh

# Hides every library and header from CMake's search.
no_packages="-DCMAKE_FIND_ROOT_PATH=/nowhere -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY"

# new_project LANGUAGE: makes an empty project in a folder with an odd name. Its lines come from standard input.
new_project() {
    rm -rf "$scratch/a=b 50%"
    mkdir "$scratch/a=b 50%"
    cd "$scratch/a=b 50%"
    printf 'cmake_minimum_required(VERSION 3.20)\nproject(game %s)\n' "$1" >CMakeLists.txt
    cat >>CMakeLists.txt
}

# write_chart PATH NAME
write_chart() {
    mkdir -p "$(dirname "$1")"
    echo "import \"$2_part.chart\"; chart $2 { state idle }" >"$1"
    echo 'input early: bool' >"$(dirname "$1")/$2_part.chart"
}

# write_main PATH HEADER...: a program that includes the headers, and uses hero's table.
write_main() {
    file=$1
    shift
    printf '#include "%s"\n' "$@" >"$file"
    echo 'int main(void) { return hero_table[0] != 0x89; }' >>"$file"
}

# Builds with each generator, and leaves the last build in `out`. A second build must find nothing to do.
build_project() {
    for generator in "Unix Makefiles" Ninja; do
        rm -rf out
        cmake -G "$generator" -B out -DCMAKE_PREFIX_PATH="$scratch/moved" "$@"
        cmake --build out
        cmake --build out >again
        [ -z "$(grep 'Compiling chart' again)" ]
    done
}

# Without the generated files, the archive is what a clone is. The game's flags are ones that Stance must survive.
add_subdirectory_builds_all_and_installs() {
    tar -xzf "$dist/stance-$version.tar.gz" --exclude generated
    new_game
    cmake -G Ninja -B out -DSTANCE_SOURCE="$archive" -DSTANCE_INSTALL=ON -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_C_FLAGS="-Wall -Wextra -Werror -ffast-math"
    cmake --build out
    games_run out
    cmake --install out --prefix "$scratch/prefix"
    mv "$scratch/prefix" "$scratch/moved"
    [ "$("$scratch/moved/bin/stance" --version)" = "stance $version" ]
    "$scratch/moved/bin/stance" test "$project/charts"
}

static_libraries_show_only_stance_names() {
    nm -g --defined-only moved/lib/*.a $(find game/out/stance -name '*.o') | awk 'NF == 3 { print $3 }' >names
    grep -x stance_compile_file names
    [ "$(grep -v '^stance_' names)" = main ]
}

installation_serves_cmake_and_pkg_config() {
    games_build_with_cmake "$scratch/moved" OFF
    games_build_with_pkg_config "$scratch/moved" --static -static
}

runtime_builds_alone_without_packages() {
    ! cmake -S "$archive" -B alone $no_packages 2>errors || false
    grep -F 'libyaml, Jansson' errors
    cmake -S "$archive" -B alone -DSTANCE_TOOLS=OFF -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=Debug
    cmake --build alone
    cmake --install alone --prefix "$scratch/runtime"
    readelf -d runtime/lib*/libstance.so | grep -F "soname: [libstance.so.2]"
}

fetch_content_takes_the_runtime_and_a_command_from_elsewhere() {
    new_project C <<END
include(FetchContent)
FetchContent_Declare(stance URL "$dist/stance-$version.tar.gz")
FetchContent_MakeAvailable(stance)
add_executable(hello "$project/examples/hello/hello.c")
target_link_libraries(hello PRIVATE stance::stance)
stance_add_charts(hello EMBED "$project/charts/character.chart")
END
    ! cmake -G Ninja -B out $no_packages 2>errors || false
    grep -F STANCE_COMMAND errors
    cmake -B out -DSTANCE_COMMAND="$scratch/moved/bin/stance"
    cmake --build out
    out/hello | diff "$project/examples/hello/expected.txt" -
}

charts_of_one_name_keep_their_folders() {
    new_project C <<END
find_package(stance REQUIRED)
add_executable(game main.c)
stance_add_charts(game EMBED cast/hero/moves.chart cast/boss/moves.chart cast/door.chart)
stance_add_charts(game EMBED props/Door.chart)
END
    write_chart cast/hero/moves.chart hero
    write_chart cast/boss/moves.chart boss
    write_chart cast/door.chart door
    write_chart props/Door.chart gate
    write_main main.c hero/moves_chart.h boss/moves_chart.h door_chart.h props/Door_chart.h
    build_project
    out/game
    grep BOSS_INPUT_EARLY out/game_charts/boss/moves_chart.h
}

targets_in_other_folders_share_charts_and_follow_imports() {
    new_project C <<END
find_package(stance REQUIRED)
add_subdirectory(game)
add_executable(tests game/main.c)
stance_add_charts(game EMBED OUTPUT_DIRECTORY charts hero.chart)
stance_add_charts(tests EMBED OUTPUT_DIRECTORY charts hero.chart)
END
    write_chart hero.chart hero
    mkdir game
    echo 'add_executable(game main.c)' >game/CMakeLists.txt
    write_main game/main.c hero_chart.h
    build_project
    out/game/game
    out/tests
    echo 'input late: bool' >hero_part.chart
    touch -t 209001010000 hero_part.chart
    cmake --build out --target game
    grep HERO_INPUT_LATE out/charts/hero_chart.h
}

project_in_cpp_alone_embeds_tables() {
    new_project CXX <<END
if(STANCE_SOURCE)
  add_subdirectory("\${STANCE_SOURCE}" stance)
else()
  find_package(stance REQUIRED)
endif()
add_executable(game main.cpp)
stance_add_charts(game EMBED hero.chart)
END
    write_chart hero.chart hero
    write_main main.cpp hero_chart.h
    build_project
    out/game
    build_project -DSTANCE_SOURCE="$archive" -DSTANCE_COMMAND="$scratch/moved/bin/stance"
    out/game
}

find_package_heeds_versions_and_ranges() {
    major=${version%%.*}
    new_project NONE <<END
function(expect wanted)
  foreach(request IN LISTS ARGN)
    unset(stance_DIR CACHE)
    find_package(stance \${request} QUIET)
    if(NOT stance_FOUND EQUAL wanted)
      message(SEND_ERROR "The request \${request} gives \${stance_FOUND}.")
    endif()
  endforeach()
endfunction()
expect(1 $major $version 0.5...$version 0.5...99 "$version...<99")
expect(0 0.9 $major.999 99 0.1...0.9 "0.5...<$version" $major.999...99)
END
    cmake -B out -DCMAKE_PREFIX_PATH="$scratch/moved"
}

# As on Windows and macOS, but without optimising. The rock's build goes on from the other, and so compiles little.
bindings_get_their_native_files() {
    cd "$archive"
    cmake -B build.luarocks -DSTANCE_BINDING=dotnet -DCMAKE_BUILD_TYPE=None
    cmake --build build.luarocks
    mv build/dotnet/natives/linux-* "$scratch/natives"
    [ "$(LC_ALL=C ls "$scratch/natives" | xargs)" = "libstance-attach.so libstance-compiler.so libstance.so stance" ]
    ldd "$scratch/natives/libstance-compiler.so" | grep -F "$scratch/natives/libstance.so "
    "$scratch/natives/stance" build charts/character.chart --csharp "$scratch/Character.cs"

    sed -i 's/macosx = {/linux = {/' bindings/lua/*.rockspec
    cmake -B build.luarocks -DSTANCE_VIEWER=ON
    luarocks --lua-version 5.1 --tree "$scratch/rocks" make bindings/lua/*.rockspec
    rm -r build.luarocks
    cd "$scratch"
    rocks/bin/stance view "$archive/charts/character.chart" -o page.html
    grep -c AGFzbQ page.html # how WebAssembly starts, in base 64
    LUA_PATH="rocks/share/lua/5.1/?.lua" LUA_CPATH="rocks/lib/lua/5.1/?.so" luajit -e '
        local stance = require("stance")
        stance.attach():add(assert(stance.compile("c", { text = "chart c { state s }" })):group())'
}

for name in add_subdirectory_builds_all_and_installs static_libraries_show_only_stance_names \
    installation_serves_cmake_and_pkg_config runtime_builds_alone_without_packages \
    fetch_content_takes_the_runtime_and_a_command_from_elsewhere charts_of_one_name_keep_their_folders \
    targets_in_other_folders_share_charts_and_follow_imports project_in_cpp_alone_embeds_tables \
    find_package_heeds_versions_and_ranges; do
    check $name cmake ninja c++ re2c lemon
done
check bindings_get_their_native_files cmake re2c lemon luarocks luajit clang wasm-ld npm
finish cmake
