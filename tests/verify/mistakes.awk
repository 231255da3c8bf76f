# Plants mistake number `wanted` in a chart and prints the result, with the kind of mistake on the last line.
# Prints nothing if the chart has room for fewer.

function plant(kind, before, replacement, after) {
    if (++count == wanted) {
        planted = kind " on line " FNR
        line = before replacement after
    }
}

# Offers a mistake for each match of `pattern` in the code of the line.
function offer(kind, pattern,    done, rest, found, before) {
    for (rest = code; match(rest, pattern); done = before found) {
        before = done substr(rest, 1, RSTART - 1)
        found = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
        plant(kind, before, mistaken(kind, found), rest)
    }
}

function mistaken(kind, text,    word) {
    word = substr(text, 1, index(text, " "))
    if (kind == "flipped-guard")
        return word "not (" substr(text, length(word) + 1, length(text) - length(word) - 3) ") ->"
    if (kind == "dropped-guard")
        return word == "when " ? "when true ->" : "->"
    if (kind == "wrong-target")
        return "-> " next_state[substr(text, 4)]
    if (kind == "long-delay")
        return "after 10s + "
    return ""
}

{ code = $0; sub(/ *\/\/.*/, "", code) }

# The first reading lists the states, so that a wrong target is the state written after the right one.
NR == FNR {
    if (match(code, /(state|layer) [a-z_]+/)) {
        name = substr(code, RSTART + 6, RLENGTH - 6)
        next_state[last] = name
        next_state[name] = next_state[""]
        last = name
    }
    next
}

{
    line = $0
    offer("flipped-guard", "(when|if) [^;{}]* ->")
    offer("dropped-guard", "(when|if) [^;{}]* ->")
    offer("wrong-target", "-> [a-z_]+")
    offer("dropped-transition", "(when|on|after) [^;{}]* -> [a-z_.]+( [{][^{}]*[}])?")
    offer("long-delay", "after ")
    offer("dropped-action", "entry (play|stop)[^;{}]*")
    if (code ~ /^ /)
        offer("dropped-action", "(entry )?[a-z_]+ [-+]?= [^;{}]*")
    text = text line "\n"
}

END { if (planted) printf "%s// %s\n", text, planted }
