#!/bin/sh
# add.sh BUILD: records what is new since the last release. It appends to api.txt, and writes the samples and the
# expected output that are missing. It changes nothing that exists.
set -eu
build=$(cd "$1" && pwd)
out=$build/tests/compat
cd "$(dirname "$0")"

# keep FILE COMMAND...: stores what the command prints, unless there is such a file.
keep() {
    file=$1
    shift
    [ ! -e "$file" ] || return 0
    "$@" >"$out/new"
    cp "$out/new" "$file"
    echo "compat: wrote $file"
}

# A save is taken just after a reload that drops a layer, so that it holds waiting reports too.
write_save() {
    mkdir -p "$out/earlier"
    cp version*.chart version*.yaml "$out/earlier"
    awk '/^ *layer arms \{/ { print "layer cape { entry play swing_bow speed 0 }" } { print }' "$1" >"$out/earlier/$1"
    "$out/write_save" "$out/earlier/$1" "$1"
}

[ "$(getconf LONG_BIT)" = 64 ] || { echo "compat: layouts are recorded on a 64-bit system" >&2; exit 1; }
"$out/describe" >"$out/declared"
grep -vxFf api.txt "$out/declared" >"$out/new" || :
sed 's/^/compat: added /' "$out/new"
cat "$out/new" >>api.txt

for scenario in version*.scenario; do
    name=${scenario%.scenario}
    keep "$name.chartb" "$build/stance" build "$name.chart" -o -
    keep "$name.trace" "$build/stance" run "$name.chartb" "$scenario"
    keep "$name.save" write_save "$name.chart"
done
for earlier in version*.earlier.chart; do
    name=${earlier%.earlier.chart}
    keep "${earlier}b" "$build/stance" build "$earlier" -o -
    keep "$name.chartb" "$build/stance" build "$name.chart" -o -
    keep "$name.save" "$out/write_save" "$earlier" "$name.chart"
done
for source in program*.c; do
    keep "${source%.c}.txt" "$out/${source%.c}"
done
