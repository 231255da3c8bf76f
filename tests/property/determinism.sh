#!/bin/sh
# Checks that one long run gives one hash with every compiler, optimisation level and target that is installed,
# and that its threads are clean under ThreadSanitizer.
# usage: determinism.sh BUILD [DLL...]
# Given Windows DLLs of the runtime, it checks those under Wine in place of the other compilers and targets.
set -eu
build=$1
shift
folder=$build/tests/determinism${1:+-windows}
count=30
sources="tests/property/long_run.c tests/support/random_player.c tests/support/random_script.c
    tests/support/random_source.c tests/support/require.c tests/support/transcript.c"
runtime=$build/gen/stance.c
expected=

rm -rf "$folder"
mkdir -p "$folder"
"$build/tests/write-random" "$folder" 1 $count
for seed in $(seq $count); do
    "$build/stance" build "$folder/$seed.chart" -o "$folder/$seed.chartb" 2>"$folder/warnings" ||
        { cat "$folder/warnings"; exit 1; }
done
printf '#include <errno.h>\nint main(void) { return errno * 0; }\n' >"$folder/probe.c"

# compare LABEL RUNNER COMPILER FLAG...
compare() {
    label=$1 runner=$2
    shift 2
    # shellcheck disable=SC2086
    "$@" -D_XOPEN_SOURCE=700 -Iinclude -Isrc -Itests -I"$build/gen" $sources "$runtime" -pthread -lm -o "$folder/long-run.exe"
    $runner "$folder/long-run.exe" "$folder" $count >"$folder/hash"
    hash=$(tr -d '\r' <"$folder/hash")
    echo "determinism: $hash $label"
    [ "$hash" = "${expected:=$hash}" ] || { echo "determinism: the hashes differ"; exit 1; }
}

# check RUNNER COMPILER FLAG...
check() {
    runner=$1
    shift
    if { "$@" "$folder/probe.c" -o "$folder/probe" && $runner "$folder/probe"; } 2>/dev/null; then
        compare "$*" "$runner" "$@"
    else
        sh .ci/skip determinism "this does not work here: $*"
    fi
}

check env gcc -std=c11 -O0
for dll; do
    cp "$dll" "$folder"
    runtime=$dll
    compare "$dll under Wine" wine x86_64-w64-mingw32-gcc -std=c11 -static
done
[ $# = 0 ] || exit 0
check env gcc -std=gnu11 -O3 -march=native
check env clang -std=gnu11 -O3 -march=native
check env gcc -std=c11 -Os -U__SSE2__
check env gcc -std=c11 -O0 -m32 -msse2 -mfpmath=sse
check qemu-aarch64 clang -std=gnu11 -O0 --target=aarch64-linux-gnu -fuse-ld=lld -static
check env gcc -std=c11 -O0 -fsanitize=thread
