# Joins the source files named on the command line into one, with each of their own headers in place, once.

function put(file,    line, number, header) {
    if (file in seen)
        return
    seen[file] = 1
    printf "#line 1 \"%s\"\n", file
    while ((getline line < file) > 0) {
        number++
        if (line !~ /^#include "/) {
            print line
            continue
        }
        header = line
        gsub(/^#include "|".*$/, "", header)
        put("src/" header)
        printf "#line %d \"%s\"\n", number + 1, file
    }
    close(file)
}

BEGIN {
    print "// " (title ? title : "The Stance runtime") " in one file. Generated: do not edit. MIT licence."
    if (uses_system)
        print "#if !defined(_WIN32) && !defined(__APPLE__) && !defined(_XOPEN_SOURCE)\n#define _XOPEN_SOURCE 700\n#endif"
    print "#define ONE_FILE"
    print "#if defined(__GNUC__)"
    print "#define INTERNAL static __attribute__((unused))"
    print "#pragma GCC diagnostic ignored \"-Wunused-function\" // inline ones of the headers"
    print "#else"
    print "#define INTERNAL static"
    print "#endif"
    put("src/table/portable.h")
    for (i = 1; i < ARGC; i++)
        put(ARGV[i])
}
