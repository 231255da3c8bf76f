# Makes the viewer's one page: bundle.awk PAGE.html STYLE.css MODULE.mjs...
#
# The modules become one script without their `import` lines, so no two may declare the same name at the top.

function put(file,    line, in_import) {
    while ((getline line < file) > 0) {
        if (in_import || line ~ /^import /) {
            in_import = line !~ /;$/
            continue
        }
        sub(/^export /, "", line)
        print line
    }
    close(file)
}

BEGIN {
    while ((getline line < ARGV[1]) > 0) {
        if (line ~ /\/\* STYLE \*\//)
            put(ARGV[2])
        else if (line ~ /\/\* SCRIPT \*\//)
            for (i = 3; i < ARGC; i++)
                put(ARGV[i])
        else
            print line
    }
}
