#!/bin/sh
# Runs fuzz targets one after another, and prints a line for each: run.sh FOLDER "LIBFUZZER OPTIONS" [TARGET...]
# FOLDER holds the program `fuzzer`, and gets the corpora, the logs, and the inputs that failed.
set -eu
folder=$1 options=$2
shift 2
[ $# -gt 0 ] || set -- $(env -u STANCE_FUZZ_TARGET "$folder/fuzzer")

# Recording a stack for each allocation is slow. A finding that is run again has them.
export ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=64 UBSAN_OPTIONS=print_stacktrace=1

failed=0
for target; do
    case $target in
    chart | scenario) words=chart ;;
    lsp) words="chart json lsp" ;;
    aseprite | gltf | spine) words="json $target" ;;
    manifest | settings) words="yaml $target" ;;
    godot) words=godot ;;
    *) words= ;;
    esac
    corpus=$folder/${CORPUS:-corpus}/$target
    mkdir -p "$corpus" "$folder/findings"
    for name in text $words; do cat "tests/fuzz/dictionaries/$name.dict"; done >"$corpus.dict"
    for kept in "tests/fuzz/kept/$target"/*; do [ ! -f "$kept" ] || cp "$kept" "$corpus"; done

    if STANCE_FUZZ_TARGET=$target STANCE_FUZZ_SEEDS=$corpus "$folder/fuzzer" \
        -max_len=4096 -timeout=60 -rss_limit_mb=2048 -print_final_stats=1 -print_funcs=0 -entropic=0 ${words:+"-dict=$corpus.dict"} \
        -artifact_prefix="$folder/findings/$target-" $options "$corpus" >"$corpus.log" 2>&1; then
        sed -n "s/^Done \(.*\) second.*/fuzz $target: \1 s, no finding/p" "$corpus.log"
    else
        grep -v '^#[0-9]' "$corpus.log" | tail -n 60
        echo "fuzz $target: FAILED; repeat it with STANCE_FUZZ_TARGET=$target $folder/fuzzer FILE"
        failed=1
    fi
done
exit $failed
