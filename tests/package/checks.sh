# What the tests of this folder share: a scratch folder, a way to run one test, and a game to build.
# They take two arguments, the folder of `make dist` and the version.
set -u
dist=$1 version=$2 project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD CFLAGS PREFIX DESTDIR
archive=$scratch/stance-$version
strict="-Wall -Wextra -Wpedantic -Wconversion -Werror"
passed=0 failed=0 skipped=0

# check TEST TOOL...: runs a test in a shell of its own, unless a tool that it needs is missing.
check() {
    test=$1
    shift
    for tool; do
        command -v "$tool" >/dev/null && continue
        sh "$project/.ci/skip" "$test" "there is no $tool" && skipped=$((skipped + 1)) || failed=$((failed + 1))
        return
    done
    (cd "$scratch" && set -ex && "$test") >"$scratch/log" 2>&1
    # Not `if (...)`, inside which the shell ignores -e.
    case $? in
    0) passed=$((passed + 1)) ;;
    *) failed=$((failed + 1)) && echo "FAIL $test" && tail -n 40 "$scratch/log" ;;
    esac
}

new_game() {
    rm -rf "$scratch/game"
    cp -R "$project/tests/package/game" "$scratch/game"
    cd "$scratch/game"
    cp "$project/examples/hello/hello.c" "$project/examples/hello/expected.txt" "$project/charts/character.chart" .
    echo 'import "part.chart"; chart importer { state idle }' >importer.chart
    echo 'input early: bool' >part.chart
}

games_run() {
    "$1/hello" | diff expected.txt -
    [ "$("$1/modder")" = awake ]
    [ "$(STANCE_DEBUG= "$1/tester")" = "not connected yet" ]
}

# games_build_with_pkg_config PREFIX [--static -static]
games_build_with_pkg_config() {
    new_game
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    [ "$(pkg-config --modversion stance)" = "$version" ]
    "$1/bin/stance" build character.chart --header character_chart.h --c character_chart.c
    cc hello.c character_chart.c $(pkg-config ${2:-} --cflags --libs stance) ${3:-} -Wl,-rpath,"$1/lib" -o hello
    cc modder.c $(pkg-config ${2:-} --cflags --libs stance-compiler) ${3:-} -Wl,-rpath,"$1/lib" -o modder
    cc tester.c $(pkg-config ${2:-} --cflags --libs stance-attach) ${3:-} -Wl,-rpath,"$1/lib" -o tester
    games_run .
}

# games_build_with_cmake PREFIX SHARED
games_build_with_cmake() {
    new_game
    cmake -S . -B out -DCMAKE_PREFIX_PATH="$1" -DSTANCE_SHARED="$2"
    cmake --build out
    games_run out
}

# finish NAME: prints the totals, and gives the script's status.
finish() {
    echo "$1: $passed passed, $failed failed, $skipped skipped"
    [ $failed = 0 ]
}
