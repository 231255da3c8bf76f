#!/bin/sh
# compat.sh BUILD: holds this version to what earlier ones promised. It only compares; add.sh records what is new.
set -eu
build=$(cd "$1" && pwd)
out=$build/tests/compat
cd "$(dirname "$0")"
export LC_ALL=C

fail() {
    echo "compat: $1" >&2
    exit 1
}

same() {
    [ -f "$1" ] || fail "there is no $1 yet: run 'make compat-add'"
    diff -u "$1" "$2" || fail "$3"
}

# The sizes and places in api.txt are those with 64-bit pointers.
comparable() {
    if [ "$(getconf LONG_BIT)" = 64 ]; then sort; else sed -E 's/ (at|of) [0-9]+$//' | sort; fi
}

# Apple's symbols start with an underscore.
symbols() {
    nm "$@" | awk '{ sub(/^_/, "", $NF) } $NF ~ /^stance_[a-z_0-9]*$/ { print $NF }' | sort -u
}

comparable <api.txt >"$out/promised"
"$out/describe" | comparable >"$out/declared"
! comm -23 "$out/promised" "$out/declared" | grep . || fail "the headers no longer keep these lines of api.txt"
! comm -13 "$out/promised" "$out/declared" | grep . || fail "api.txt lacks these lines: run 'make compat-add'"

sed -n 's/^function [^(]*[ *]\(stance_[a-z_0-9]*\)(.*/\1/p' api.txt | sort >"$out/functions"
symbols -g --defined-only "$build/libstance.a" "$build/libstance-compiler.a" "$build/libstance-attach.a" >"$out/exported"
same "$out/functions" "$out/exported" "the libraries export other functions than the headers declare"

set --
for source in program*.c; do
    name=${source%.c}
    set -- "$@" "$build/obj/tests/compat/$name.o"
    "$out/$name" >"$out/printed"
    same "$name.txt" "$out/printed" "$source, or a table or save that it loads, behaves differently"
done
symbols -u "$@" >"$out/called"
same "$out/functions" "$out/called" "no program calls these public functions"

for scenario in version*.scenario; do
    name=${scenario%.scenario}
    for chart in "$name.chartb" "$name.chart"; do
        "$build/stance" run "$chart" "$scenario" >"$out/trace"
        same "$name.trace" "$out/trace" "$chart gives another trace"
    done
done
echo "compat: $(wc -l <"$out/functions") functions, their types, and the stored tables and saves are as released"
