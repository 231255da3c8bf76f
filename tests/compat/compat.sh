#!/bin/sh
# compat.sh BUILD: holds this version to what Stance 1.0 promised. None of the files that it compares with is
# ever regenerated; a release that adds a function adds a line to symbols.txt, and a program that calls it.
set -eu
build=$(cd "$1" && pwd)
out=$build/tests/compat
cd "$(dirname "$0")"
export LC_ALL=C

# Apple's symbols start with an underscore.
stance_names() {
    awk '{ sub(/^_/, "", $NF) } $NF ~ /^stance_[a-z_]*$/ { print $NF }' | sort -u
}

same() {
    diff -u "$1" "$2" || { echo "compat: $3" >&2; exit 1; }
}

nm -g --defined-only "$build/libstance.a" "$build/libstance-compiler.a" | stance_names >"$out/exported"
same symbols.txt "$out/exported" "the libraries export other functions than symbols.txt lists"
nm -u "$build/obj/tests/compat/program.o" | stance_names >"$out/called"
same symbols.txt "$out/called" "a public function is not called by the program"

"$out/program" >"$out/printed"
same program.txt "$out/printed" "the program, the stored table or the stored save behaves differently"

for chart in version1.chartb version1.chart; do
    "$build/stance" run "$chart" version1.scenario >"$out/trace"
    same version1.trace "$out/trace" "$chart gives another trace"
done
echo "compat: $(wc -l <symbols.txt) functions, the table and the save of version 1 are as released"
