#!/bin/sh
# Runs one fuzz target, and prints a line: run.sh FUZZER FOLDER TARGET [SECONDS]
# With SECONDS of processor time, it goes on from the corpus that earlier runs left in FOLDER. Without, it is a short
# round from the seeds alone, which tries the same inputs each time. An input that fails lands in FOLDER/findings.
set -eu
fuzzer=$1 folder=$2 target=$3 seconds=${4:-}

# The dictionaries, the longest input, how many changes pile up on one input, and the inputs of a short round.
depth=5
case $target in
chart | scenario) words="text chart" length=3072 depth=2 runs=1500 ;;
lsp) words="text chart json lsp" length=2048 depth=2 runs=1500 ;;
aseprite | gltf | spine) words="text json $target" length=2048 runs=8000 ;;
manifest | settings) words="text yaml $target" length=2048 runs=8000 ;;
unity) words="text yaml unity" length=2048 runs=4000 ;;
root) words="text json gltf" length=3072 runs=2000 ;;
godot) words="text godot" length=2048 runs=8000 ;;
ase) words='' length=1024 runs=4000 ;;
togame | fromgame) words='' length=1024 runs=3000 ;;
request) words=json length=512 runs=3000 ;;
api) words='' length=256 runs=1200 ;;
*) words='' length=4096 runs=5000 ;;
esac

if [ -n "$seconds" ]; then
    corpus=$folder/corpus/$target
    options=-timeout=60
else
    # Nothing here may depend on the clock, or on addresses, which get into the operands of comparisons.
    corpus=$folder/round/$target
    options="-seed=1 -runs=$runs -use_cmp=0"
    rm -rf "$corpus"
fi
rm -rf "$corpus.seeds"
mkdir -p "$corpus" "$corpus.seeds" "$folder/findings"
for name in $words; do cat "tests/fuzz/dictionaries/$name.dict"; done >"$corpus.dict"

# The seeds are listed, since the order of a folder's files differs between disks.
export STANCE_FUZZ_TARGET="$target"
STANCE_FUZZ_SEEDS=$corpus.seeds "$fuzzer"
find "$corpus.seeds" tests/fuzz/kept -type f \( -name 'seed-*' -o -path "*/kept/$target/*" \) | LC_ALL=C sort |
    paste -s -d , - | tr -d '\n' >"$corpus.list"

# Recording a stack for each allocation is slow. A finding that is run again has them.
export ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=8 UBSAN_OPTIONS=print_stacktrace=1

# In clang 14, the entropic schedule spends more time on its books than on the target.
# shellcheck disable=SC2086
if STANCE_FUZZ_SECONDS=$seconds "$fuzzer" $options -max_len=$length -mutate_depth=$depth ${words:+"-dict=$corpus.dict"} -reload=0 -entropic=0 \
    -print_final_stats=1 -print_funcs=0 -artifact_prefix="$folder/findings/$target-" -seed_inputs="@$corpus.list" \
    "$corpus" >"$corpus.log" 2>&1; then
    awk -v target="$target" '$3 == "cov:" { edges = $4 } /^stat::number_of_executed_units/ { inputs = $2 }
        END { printf "fuzz %s: %d inputs, %d edges, no finding\n", target, inputs, edges }' "$corpus.log"
else
    grep -v '^#[0-9]' "$corpus.log" | tail -n 60
    echo "fuzz $target: FAILED; repeat it with STANCE_FUZZ_TARGET=$target $fuzzer FILE"
    exit 1
fi
