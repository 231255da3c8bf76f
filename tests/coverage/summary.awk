# Sums gcov's listings by folder, writes the lines that never ran to the file `missed`, and fails below the targets.
# A line that is compiled more than once, as those of headers are, counts once.
BEGIN { FS = ":"; least["runtime"] = 95; least["rest"] = 90 }

$3 == "Source" && $2 == 0 { file = $4; next }

file ~ /^src\// && $1 ~ /^ *([0-9]+\*?|#####)$/ {
    line = file ":" ($2 + 0)
    ran[line] += $1
    if ($1 ~ /#/)
        text[line] = substr($0, length($1 $2) + 3)
}

function count(name, line) {
    lines[name]++
    covered[name] += ran[line] > 0
}

function row(name) {
    return sprintf("%-14s %6d of %6d lines  %5.1f%%", name, covered[name], lines[name], 100 * covered[name] / lines[name])
}

END {
    listing = "sort -t: -k1,1 -k2,2n >" missed
    printf "" | listing
    for (line in ran) {
        split(line, parts, "/")
        count("src/" parts[2], line)
        count(parts[2] ~ /^(runtime|table|rig)$/ ? "runtime" : "rest", line)
        if (!ran[line])
            print line ":" text[line] | listing
    }
    if (!lines["runtime"] || !lines["rest"]) {
        print "gcov gave no counts"
        exit 1
    }
    for (name in lines)
        if (!(name in least))
            print row(name) | "sort"
    close("sort")
    for (name in least) {
        print row(name) "  (at least " least[name] "%)"
        failed += 100 * covered[name] < least[name] * lines[name]
    }
    print "The lines that never ran are in " missed
    exit failed > 0
}
