#!/bin/sh
# Runs each check suite that is named, also after one has failed, and ends with a line of totals.
set -u
passed=0 failed=0

for suite; do
    output=$("$suite" 2>&1)
    status=$?
    printf '%s\n' "$output"
    counts=$(printf '%s\n' "$output" |
        awk -F '[:,] ' '/^[0-9]+%: Checks: / { run = $3; bad = $5 + $7 } END { print run - bad, bad + 0 }')
    passed=$((passed + ${counts% *})) failures=${counts#* }
    if [ $status != 0 ]; then
        echo "FAIL $suite"
        # A suite can also fail outside its tests, by a leak or a crash.
        failed=$((failed + (failures ? failures : 1)))
    fi
done

echo "$passed passed, $failed failed"
[ $failed = 0 ]
