#!/bin/sh
# Prints the man page: manual.sh STANCE VERSION. The part on commands is made from their own --help.
set -eu
stance=$1

cat <<EOF
.TH STANCE 1 "" "Stance $2" "User Commands"
.SH NAME
stance \\- check, compile and run statecharts for game characters
.SH SYNOPSIS
.B stance
.I COMMAND
.RI [ OPTION ...]
.RI [ ARGUMENT ...]
.SH DESCRIPTION
A
.I .chart
file describes how one kind of character behaves and animates.
.B stance
checks charts, plays them through
.I .scenario
files, and compiles them to the
.I .chartb
tables that a game loads.
Results go to standard output and diagnostics to standard error.
A file named \\- is standard input or output.
.SH COMMANDS
EOF

for command in $("$stance" --help | awk '/^  [a-z]/ { print $1 }'); do
    "$stance" "$command" --help | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" | awk '
        NR == 1 { print ".SS " substr($0, length("Usage: ") + 1); next }
        /^Options:$/ { in_options = 1; next }
        /^$/ { gap = NR > 2; next }
        !in_options { print (gap ? ".PP\n" : "") "\\&" $0; gap = 0; next }
        /\\-\\-help/ { next }
        {
            sub(/^ +/, "")
            parts = split($0, part, /  +/)
            if ($0 ~ /^\\-/) print ".TP\n.B " part[1]; else print "\\&" $0
            if ($0 ~ /^\\-/ && parts > 1) print "\\&" part[2]
        }'
done

cat <<'EOF'
.SH EXIT STATUS
.TP
.B 0
All is well.
.TP
.B 1
A chart, scenario or check is at fault.
.TP
.B 2
The command was used wrongly, or a file cannot be read or written.
.TP
.B 3
.B verify
could not decide.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is set and not empty, diagnostics have no colour on a terminal either.
.SH SEE ALSO
The manual in the
.I docs
folder of the source, which is installed under
.IR share/doc/stance .
EOF
