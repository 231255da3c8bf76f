#!/bin/sh
# Installs Stance as users do, and builds games against it outside the checkout: package_test.sh DIST VERSION.
. tests/package/checks.sh

archive_installs_without_re2c_and_lemon() {
    tar -xzf "$dist/stance-$version.tar.gz"
    make -s -C "$archive" CFLAGS=-O0 RE2C=false LEMON=false PREFIX="$scratch/prefix" install
    [ "$(prefix/bin/stance --version)" = "stance $version" ]
    grep -F "define STANCE_VERSION \"$version\"" prefix/include/stance/stance.h
    [ ! -d "$project/build/npm/node_modules/esbuild" ] || prefix/bin/stance view "$archive/charts/door.chart" -o door.html
}

libraries_export_only_public_names() {
    for name in stance stance-compiler stance-attach; do
        readelf -d "prefix/lib/lib$name.so" | grep -F "soname: [lib$name.so.2]"
        nm -D --defined-only "prefix/lib/lib$name.so" | awk 'NF == 3 { print $3 }' | sort >shared
        nm -g --defined-only "prefix/lib/lib$name.a" | awk 'NF == 3 { print $3 }' | sort >static
        diff shared static
        [ -s shared ]
        [ -z "$(grep -v '^stance_' shared)" ]
    done
}

headers_compile_alone_as_c99_c11_and_cpp17() {
    for header in prefix/include/stance/*.h; do
        echo "#include <stance/${header##*/}>" >one.c
        cc -std=c99 $strict -Iprefix/include -fsyntax-only one.c
        cc -std=c11 $strict -Iprefix/include -fsyntax-only one.c
        c++ -std=c++17 -x c++ $strict -Iprefix/include -fsyntax-only one.c
    done
}

pkg_config_links_shared_libraries() {
    games_build_with_pkg_config "$scratch/prefix"
    readelf -d hello | grep -F libstance.so
}

pkg_config_links_static_libraries() {
    games_build_with_pkg_config "$scratch/prefix" --static -static
    nm tester | grep stance_recorder_create
    [ -z "$(nm hello | grep stance_record)" ]
}

cmake_works_on_a_moved_prefix_and_follows_imports() {
    cp -R -P prefix "moved prefix"
    games_build_with_cmake "$scratch/moved prefix" OFF
    grep -F "moved prefix/lib/libstance.a" out/CMakeFiles/hello.dir/link.txt
    find . -exec touch -t 200001010000 {} +
    find "$scratch/moved prefix" -exec touch -t 200001010000 {} +
    echo 'input late: bool' >part.chart
    cmake --build out --target hello
    grep IMPORTER_INPUT_LATE out/hello_charts/importer_chart.h
}

man_page_describes_the_commands_without_warnings() {
    groff -man -ww -Tascii -P-cbou prefix/share/man/man1/stance.1 >page 2>warnings
    [ ! -s warnings ]
    grep -F 'stance build [OPTION...] CHART' page
    grep -F -e '--depfile FILE' page
}

uninstall_removes_all_that_was_staged() {
    make -s -C "$archive" DESTDIR="$scratch/the stage" PREFIX=/opt/stance install
    grep -x prefix=/opt/stance "the stage/opt/stance/lib/pkgconfig/stance.pc"
    [ -z "$(grep -r -l "the stage" "the stage")" ]
    make -s -C "$archive" DESTDIR="$scratch/the stage" PREFIX=/opt/stance uninstall
    [ -z "$(find "the stage" ! -type d)" ]
}

new_game_with_the_runtime_as_one_file() {
    new_game
    mkdir stance
    cp "$dist/stance.c" "$dist/stance.h" stance
    "$scratch/prefix/bin/stance" build character.chart --header character_chart.h --c character_chart.c
}

runtime_builds_from_one_file() {
    new_game_with_the_runtime_as_one_file
    cc -std=c11 $strict -c stance/stance.c
    cc -I. hello.c character_chart.c stance.o -o hello
    ./hello | diff expected.txt -
    cp "$dist/stance_attach.c" "$dist/stance_attach.h" stance
    sed 's|stance/attach.h|stance/stance_attach.h|' tester.c >one.c
    cc -std=c11 $strict -I. one.c stance/stance_attach.c stance.o -o tester
    STANCE_DEBUG= ./tester
}

runtime_builds_for_windows() {
    new_game_with_the_runtime_as_one_file
    x86_64-w64-mingw32-gcc -std=c11 $strict -I. hello.c character_chart.c stance/stance.c -o hello.exe
}

# The commit is made of the archive's files, so that changes which are not committed yet are tested too.
clone_installs() {
    mkdir origin
    tar -xzf "$dist/stance-$version.tar.gz" -C origin --strip-components 1 --exclude generated
    git -C origin init -q
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm Test
    git clone -q origin clone
    make -s -C clone CFLAGS=-O0 PREFIX="$scratch/from-clone" install
    [ -z "$(git -C clone status --porcelain)" ]
    rm -rf clone
    games_build_with_pkg_config "$scratch/from-clone"
    games_build_with_cmake "$scratch/from-clone" ON
    readelf -d out/hello | grep -F libstance.so
}

check archive_installs_without_re2c_and_lemon
check libraries_export_only_public_names
check headers_compile_alone_as_c99_c11_and_cpp17 c++
check pkg_config_links_shared_libraries
check pkg_config_links_static_libraries
check cmake_works_on_a_moved_prefix_and_follows_imports cmake
check man_page_describes_the_commands_without_warnings groff
check uninstall_removes_all_that_was_staged
check runtime_builds_from_one_file
check runtime_builds_for_windows x86_64-w64-mingw32-gcc
check clone_installs git cmake re2c lemon
finish package
