#!/bin/sh
# Plants single mistakes in charts, one at a time, and counts how many lint and verify catch.
# Fails if some `never` line is violated by none of them. Usage: mistakes.sh STANCE SCRATCH_FOLDER CHART...
set -eu
stance=$1 scratch=$2
shift 2
mkdir -p "$scratch"
mutant=$scratch/mutant.chart results=$scratch/results.txt
: > "$results"

# Succeeds if the command ends in status 1.
finds_fault() {
    status=0
    "$stance" "$@" > "$scratch/output.txt" 2>&1 || status=$?
    [ "$status" -eq 1 ]
}

# Notes each `never` line that the latest answers call violated.
try_never_lines() {
    for line in $unbroken; do
        if grep -q "^  violated .*:$line: " "$scratch/output.txt"; then
            unbroken=$(echo "$unbroken" | grep -vx "$line" || true)
        fi
    done
}

failed=0
for chart in "$@"; do
    unbroken=$(grep -n '^never ' "$chart" | cut -d: -f1)
    number=0
    while number=$((number + 1)); awk -v wanted="$number" -f tests/verify/mistakes.awk "$chart" "$chart" > "$mutant"; [ -s "$mutant" ]; do
        # Only mistakes that compile count, and only those that change something.
        "$stance" build "$mutant" -o "$scratch/mutant.chartb" 2> /dev/null || continue
        [ "$(sed '$d' "$mutant")" != "$(cat "$chart")" ] || continue
        by_lint=0 by_either=0
        finds_fault lint --strict "$mutant" && by_lint=1 by_either=1
        if finds_fault verify --strict --budget 1 "$mutant"; then
            by_either=1
            try_never_lines
        fi
        echo "$by_lint $by_either $(sed -n '$s|// ||p' "$mutant") of $chart" >> "$results"
    done
    for line in $unbroken; do
        echo "$chart:$line: no planted mistake violates this line" >&2
        failed=1
    done
done

echo '| Mistake | Planted | Lint | Lint and verify |'
echo '|---|---|---|---|'
awk '{ planted[$3]++; lint[$3] += $1; either[$3] += $2 }
     END { for (kind in planted) print "|", kind, "|", planted[kind], "|", lint[kind], "|", either[kind], "|" }' "$results" | sort
awk '{ lint += $1; either += $2 } END { print "| all |", NR, "|", lint, "|", either, "|" }' "$results"
exit "$failed"
