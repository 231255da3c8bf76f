# Adds up the logs of check suites, and fails if one of them did.
BEGIN { FS = "[:,] " }

FNR == 1 { faults = 0 }

/^[0-9]+%: Checks: / {
    faults = $5 + $7
    passed += $3 - faults
    failed += faults
}

# A suite can also fail outside its tests, by a leak or a crash.
/^FAIL / {
    print
    failed += !faults
}

END {
    printf "%d passed, %d failed\n", passed, failed
    exit failed > 0
}
