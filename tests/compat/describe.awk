# Reads the public headers, and writes a C program that prints a line for each promise in them: a function's or a
# type's declaration without its parameters' names, a field's type and place, a struct's size, a constant's value.
BEGIN {
    # These are passed with their size, so that is no promise. Any other struct is fixed.
    GROWS = "^stance_(.*_options|item|report|stats|sample|timer|held_event|diagnostic)$"
    print "#include <stance/attach.h>\n#include <stance/compiler.h>\n#include <stance/record.h>"
    print "#include <stance/rig.h>\n#include <stdio.h>\nint main(void)\n{"
}

function trimmed(text) {
    gsub(/ +/, " ", text)
    gsub(/^ | $/, "", text)
    return text
}

function promise(format, value) {
    printf "    printf(\"%s\\n\"%s);\n", trimmed(format), value == "" ? "" : ", (long long)" value
}

# "f(const char *name, int n)" gives "f(const char *, int)".
function without_names(declaration,    result, parameters, count, i) {
    match(declaration, /\([^(]*\)$/)
    result = substr(declaration, 1, RSTART)
    count = split(substr(declaration, RSTART + 1, RLENGTH - 2), parameters, ",")
    for (i = 1; i <= count; i++) {
        if (parameters[i] != "void")
            sub(/[a-z_0-9]+$/, "", parameters[i])
        result = result (i > 1 ? ", " : "") trimmed(parameters[i])
    }
    return result ")"
}

function field(name, declaration) {
    if (name !~ /^reserved/)
        promise("field " structure ": " declaration " at %lld", "offsetof(" structure ", " name ")")
}

function fields(declaration,    type, names, count, i, name) {
    if (match(declaration, /\(\*[a-z_]+/)) {
        name = substr(declaration, RSTART + 2, RLENGTH - 2)
        return field(name, without_names(declaration))
    }
    count = split(declaration, names, ", ")
    match(names[1], /[a-z_0-9]+(\[[A-Z_0-9]+\])?$/)
    type = substr(names[1], 1, RSTART - 1)
    names[1] = substr(names[1], RSTART)
    for (i = 1; i <= count; i++) {
        name = names[i]
        sub(/\[.*/, "", name)
        field(name, type names[i])
    }
}

function constant(name) {
    if (name !~ /^STANCE_(API|VERSION.*|.*_H)$/)
        promise("constant " name " %lld", name)
}

function statement(text) {
    if (sub(/^STANCE_API /, "", text)) {
        promise("function " without_names(text))
    } else if (text ~ /^enum /) {
        while (match(text, /STANCE_[A-Z_0-9]+ =/)) {
            constant(substr(text, RSTART, RLENGTH - 2))
            sub(/STANCE_[A-Z_0-9]+ =/, "", text)
        }
    } else if (text ~ /^typedef struct [a-z_0-9]+ \{/) {
        split(text, words, " ")
        structure = words[3]
        if (structure !~ GROWS)
            promise("struct " structure " of %lld", "sizeof(" structure ")")
        fields(substr(text, index(text, "{") + 2))
    } else if (text ~ /^typedef /) {
        promise(text ~ /\)$/ ? without_names(text) : text)
    } else if (sub(/^union \{ /, "", text) || (in_union && text !~ /^\}/)) {
        in_union = 1
        promise("member of the union in " structure ": " text)
    } else if (in_union) {
        in_union = 0
        field(substr(text, 3), "union " substr(text, 3))
    } else if (text !~ /^\}/) {
        fields(text)
    }
}

{ sub(/\/\/.*/, "") }
/^#define STANCE_[A-Z_0-9]+ / { constant($2) }
/^#/ || /^extern "C"/ || /^\} *$/ { next }
{ pending = pending " " $0 }
/; *$/ {
    sub(/; *$/, "", pending)
    statement(trimmed(pending))
    pending = ""
}

END { print "    return 0;\n}" }
