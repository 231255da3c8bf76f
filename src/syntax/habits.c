// Recognises habits from other languages. A habit counts only if the phrase parses further without it.
#include "syntax/lexer.h"
#include "syntax/phrase.h"

#include <stdarg.h>
#include <string.h>

// Puts one token in place of `removed` tokens.
typedef struct edit {
    size_t at, removed;
    token_kind kind;
    bool is_guess; // so the whole phrase must then parse
} edit;

static token_kind kind_at(const phrase *p, size_t index)
{
    return index < p->count ? p->tokens[index].kind : TOKEN_END_OF_TEXT;
}

static bool touches_next(const phrase *p, size_t index)
{
    return index + 1 < p->count && p->tokens[index].end == p->tokens[index + 1].start;
}

static bool helps(const phrase *p, edit change)
{
    probe trial;
    phrase_probe(p, change.at, &trial);
    if (probe_feed(&trial, change.kind) != PROBE_TOOK)
        return false;
    size_t rest = change.at + change.removed;
    size_t reached = rest + probe_feed_all(&trial, p->tokens + rest, p->count - rest);
    return reached == p->count || (!change.is_guess && reached > p->fault + 1);
}

static void apply(phrase *p, edit change)
{
    token *place = &p->tokens[change.at];
    token added = {.start = place->start, .kind = (uint8_t)change.kind, .is_broken = true};
    added.end = change.removed ? place[change.removed - 1].end : place->start;
    memmove(place + 1, place + change.removed, (p->count - change.at - change.removed) * sizeof *place);
    *place = added;
    p->count = p->count + 1 - change.removed;
    probe trial;
    probe_copy(&trial, p->before);
    p->fault = probe_feed_all(&trial, p->tokens, p->count);
}

// Reports the habit, with `replacement` as the fix, and makes the edit.
PRINTF_LIKE(4, 5)
static diagnostic *report(phrase *p, edit change, const char *replacement, const char *format, ...)
{
    diagnostics *problems = p->tree->problems;
    span place = phrase_span(p, change.at, change.at + change.removed - (change.removed > 0));
    va_list arguments;
    va_start(arguments, format);
    diagnostic *error = diagnostics_add(problems, SEVERITY_ERROR, CODE_SYNTAX, place, format, arguments);
    va_end(arguments);
    if (replacement)
        diagnostic_help(problems, error, "write '%s'", replacement);
    place.end = change.removed ? place.end : place.start;
    diagnostic_fix(problems, error, place, replacement);
    apply(p, change);
    return error;
}

static bool mend_equals_sign(phrase *p)
{
    edit change = {.at = p->fault, .removed = 1};
    token_kind found = kind_at(p, p->fault);
    change.kind = found == TOKEN_ASSIGN ? TOKEN_EQUAL : TOKEN_ASSIGN;
    if ((found != TOKEN_ASSIGN && found != TOKEN_EQUAL) || !helps(p, change))
        return false;
    report(p, change, token_kind_text(change.kind),
           found == TOKEN_ASSIGN ? "'=' assigns, and does not compare"
                                 : "'==' compares, and does not assign");
    return true;
}

static bool is_word(const phrase *p, size_t index)
{
    return kind_at(p, index) == TOKEN_NAME || token_is_keyword(kind_at(p, index));
}

// The name that the tokens would make with `_` in place of each hyphen or space.
static const char *joined_name(phrase *p, size_t first, size_t last)
{
    buffer name = {.memory = p->tree->memory};
    for (size_t i = first; i <= last; i++) {
        if (kind_at(p, i) == TOKEN_MINUS)
            continue;
        // In an expression the same hyphens read as a subtraction of these parts.
        build_doubt(p->tree, p->tokens[i]);
        buffer_format(&name, "%s%s", i > first ? "_" : "", phrase_text(p, i, i));
    }
    name_map_set(name.memory, &p->tree->file->doubtful_names, 0, buffer_text(&name), 0);
    return buffer_text(&name);
}

static bool is_hyphen(const phrase *p, size_t index)
{
    return index > 0 && kind_at(p, index) == TOKEN_MINUS && touches_next(p, index - 1) &&
           touches_next(p, index) && (is_word(p, index + 1) || kind_at(p, index + 1) == TOKEN_INT);
}

static bool mend_hyphens(phrase *p)
{
    size_t first = is_hyphen(p, p->fault) ? p->fault - 1 : p->fault;
    size_t last = first;
    while (is_hyphen(p, last + 1))
        last += 2;
    edit change = {.at = first, .removed = last - first + 1, .kind = TOKEN_NAME};
    if (last == first || !is_word(p, first) || !helps(p, change))
        return false;
    report(p, change, joined_name(p, first, last), "a name cannot hold '-', unless it is in quotes");
    return true;
}

static bool mend_spaces_in_name(phrase *p)
{
    bool names_state = token_declares_state(kind_at(p, 0)) || kind_at(p, 0) == TOKEN_CHART;
    bool names_target = p->fault >= 2 && kind_at(p, p->fault - 2) == TOKEN_ARROW;
    if (!(names_target || (names_state && p->fault == 2)) || !is_word(p, p->fault - 1))
        return false;
    size_t end = p->fault;
    while (kind_at(p, end) == TOKEN_NAME || kind_at(p, end) == TOKEN_INT)
        end++;
    edit change = {.at = p->fault - 1, .removed = end - p->fault + 1, .kind = TOKEN_NAME, .is_guess = true};
    if (end == p->fault || !helps(p, change))
        return false;
    report(p, change, joined_name(p, change.at, end - 1),
           "a name cannot hold a space, unless it is in quotes");
    return true;
}

static bool mend_reserved_name(phrase *p)
{
    token_kind found = kind_at(p, p->fault);
    edit change = {.at = p->fault, .removed = 1, .kind = TOKEN_NAME, .is_guess = true};
    if (!token_is_keyword(found) || token_is_name(found) || !helps(p, change))
        return false;
    probe at;
    phrase_probe(p, p->fault, &at);
    if (probe_expects(&at, TOKEN_INT))
        return false;
    const char *word = phrase_text(p, p->fault, p->fault);
    report(p, change, arena_format(p->tree->memory, "\"%s\"", word),
           "'%s' is reserved, and is a name only in quotes", word);
    return true;
}

static bool is_decimal_comma(const phrase *p, size_t index)
{
    token_kind next = kind_at(p, index + 1);
    return index > 0 && kind_at(p, index) == TOKEN_COMMA && kind_at(p, index - 1) == TOKEN_INT &&
           touches_next(p, index - 1) && touches_next(p, index) &&
           (next == TOKEN_INT || next == TOKEN_FLOAT || next == TOKEN_DURATION);
}

static bool mend_decimal_comma(phrase *p)
{
    // The fault is at the whole part where a duration is due, and at the decimals where a comma may follow.
    for (size_t comma = p->fault - (p->fault > 0); comma <= p->fault + 1; comma++) {
        edit change = {.at = comma - 1, .removed = 3, .kind = TOKEN_DURATION};
        if (!is_decimal_comma(p, comma) || !helps(p, change))
            continue;
        const char *whole = phrase_text(p, comma - 1, comma - 1),
                   *rest = phrase_text(p, comma + 1, comma + 1);
        bool may_be_thousands = whole[0] != '0' && strspn(rest, "0123456789") == strlen("000");
        const char *number = may_be_thousands ? NULL : arena_format(p->tree->memory, "%s.%s", whole, rest);
        diagnostic *error = report(p, change, number, "a number has a decimal point, not a decimal comma");
        if (may_be_thousands)
            diagnostic_help(p->tree->problems, error, "write '%s.%s', or '%s%s' if these are thousands",
                            whole, rest, whole, rest);
        return true;
    }
    return false;
}

static bool is_number(const phrase *p, size_t index)
{
    return (kind_at(p, index) == TOKEN_INT || kind_at(p, index) == TOKEN_FLOAT) &&
           !p->tokens[index].is_broken;
}

static bool mend_detached_unit(phrase *p)
{
    size_t number = is_number(p, p->fault) || p->fault == 0 ? p->fault : p->fault - 1;
    if (!is_number(p, number) || !is_word(p, number + 1))
        return false;
    const char *word = phrase_text(p, number + 1, number + 1);
    const char *unit = lexer_unit_meant(word, strlen(word));
    edit change = {.at = number, .removed = 2, .kind = TOKEN_DURATION};
    if (!unit || !helps(p, change))
        return false;
    report(p, change, arena_format(p->tree->memory, "%s%s", phrase_text(p, number, number), unit),
           "a duration is one word, which ends in ms, s or f");
    return true;
}

static bool mend_missing_unit(phrase *p)
{
    edit change = {.at = p->fault, .removed = 1, .kind = TOKEN_DURATION};
    token_kind found = kind_at(p, p->fault);
    if ((found != TOKEN_INT && found != TOKEN_FLOAT) || !helps(p, change))
        return false;
    if (p->tokens[p->fault].is_broken) {
        apply(p, change);
        return true;
    }
    const char *number = phrase_text(p, p->fault, p->fault);
    diagnostic *error = report(p, change, NULL, "a clip's length needs a unit");
    diagnostic_help(p->tree->problems, error, "write %sms, %ss or, for frames, a whole number and 'f'",
                    number, number);
    return true;
}

// What other tools call the things that have a keyword here.
static const struct {
    const char *word;
    token_kind meant;
} foreign_words[] = {
    {"machine", TOKEN_CHART},  {"statechart", TOKEN_CHART}, {"fsm", TOKEN_CHART},
    {"include", TOKEN_IMPORT}, {"require", TOKEN_IMPORT},   {"animation", TOKEN_CLIP},
    {"anim", TOKEN_CLIP},      {"trigger", TOKEN_EVENT},    {"output", TOKEN_SIGNAL},
    {"param", TOKEN_INPUT},    {"parameter", TOKEN_INPUT},  {"variable", TOKEN_VAR},
    {"enter", TOKEN_ENTRY},    {"onEntry", TOKEN_ENTRY},    {"onentry", TOKEN_ENTRY},
    {"on_entry", TOKEN_ENTRY}, {"onEnter", TOKEN_ENTRY},    {"on_enter", TOKEN_ENTRY},
    {"onExit", TOKEN_EXIT},    {"onexit", TOKEN_EXIT},      {"on_exit", TOKEN_EXIT},
    {"leave", TOKEN_EXIT},     {"start", TOKEN_INITIAL},    {"default", TOKEN_INITIAL},
    {"init", TOKEN_INITIAL},   {"wait", TOKEN_AFTER},       {"if", TOKEN_WHEN},
    {"while", TOKEN_WHEN},     {"when", TOKEN_IF},          {"goto", TOKEN_ARROW},
    {"to", TOKEN_ARROW},       {"then", TOKEN_ARROW},       {"to", TOKEN_DOTS},
    {"send", TOKEN_RAISE},     {"fire", TOKEN_EMIT},        {"signal", TOKEN_EMIT},
    {"looping", TOKEN_LOOP},   {"repeat", TOKEN_LOOP},      {"crossfade", TOKEN_FADE},
    {"event", TOKEN_MARKER},   {"is", TOKEN_EQUAL},         {"layer", TOKEN_ON},
    {"cancel", TOKEN_CLEAR},   {"reset", TOKEN_CLEAR},      {"yoyo", TOKEN_PINGPONG},
    {"default", TOKEN_ELSE},
};

static token_kind find_word_meant(const phrase *p, size_t index)
{
    const char *word = phrase_text(p, index, index);
    for (size_t i = 0; i < COUNT_OF(foreign_words); i++) {
        edit change = {.at = index, .removed = 1, .kind = foreign_words[i].meant, .is_guess = true};
        if (strcmp(word, foreign_words[i].word) == 0 && helps(p, change))
            return change.kind;
    }
    probe at;
    phrase_probe(p, index, &at);
    suggestion search = {.wrong = word};
    // In `stop base`, the word is a layer.
    bool follows_stop = index > 0 && kind_at(p, index - 1) == TOKEN_STOP;
    for (token_kind kind = FIRST_WORD_TOKEN; kind <= LAST_KEYWORD_TOKEN; kind++) {
        if (probe_expects(&at, kind) && !(follows_stop && kind == TOKEN_EASE))
            suggestion_offer(&search, token_kind_text(kind));
    }
    return search.best ? token_find_word(search.best, strlen(search.best)) : TOKEN_NAME;
}

static bool mend_keyword(phrase *p)
{
    // Where a name may stand too, the fault shows only at the token after the keyword.
    for (size_t back = 0; back <= 1 && back <= p->fault; back++) {
        edit change = {.at = p->fault - back, .removed = 1, .is_guess = true};
        if (!is_word(p, change.at) || p->tokens[change.at].is_broken)
            continue;
        change.kind = find_word_meant(p, change.at);
        if (change.kind == TOKEN_NAME || !helps(p, change))
            continue;
        const char *meant = token_kind_text(change.kind);
        diagnostic *error =
            report(p, change, meant, "'%s' has no meaning here", phrase_text(p, change.at, change.at));
        diagnostic_help(p->tree->problems, error, "did you mean '%s'?", meant);
        return true;
    }
    return false;
}

static bool mend_bare_action(phrase *p)
{
    edit change = {.kind = TOKEN_ENTRY, .is_guess = true};
    if (p->fault > 0 || !helps(p, change))
        return false;
    diagnostic *error = report(p, change, "entry ", "an action cannot stand in a state by itself");
    diagnostic_help(p->tree->problems, error,
                    "put 'entry' or 'exit' before it; several actions go in 'entry { ... }'");
    return true;
}

static bool mend_missing_from(phrase *p)
{
    edit change = {.at = 1, .kind = TOKEN_FROM, .is_guess = true};
    if (p->fault != 1 || kind_at(p, 0) != TOKEN_CLIPS || !helps(p, change))
        return false;
    diagnostic *error = report(p, change, "from ", "'clips' needs 'from' before the name of its file");
    diagnostic_help(p->tree->problems, error, "write 'clips from', or 'clip' to declare one");
    return true;
}

static bool mend_missing_separator(phrase *p)
{
    edit change = {.at = p->fault, .kind = TOKEN_SEMICOLON, .is_guess = true};
    if (!token_is_keyword(kind_at(p, p->fault)) || !helps(p, change))
        return false;
    diagnostic *error =
        report(p, change, "; ", "a new statement starts here, but the last one has not ended");
    diagnostic_help(p->tree->problems, error, "put ';' or a line end between them");
    return true;
}

static bool mend_one(phrase *p)
{
    if (mend_equals_sign(p) || mend_hyphens(p) || mend_decimal_comma(p) || mend_detached_unit(p) ||
        mend_missing_unit(p))
        return true;
    return !phrase_is_broken(p) && (mend_reserved_name(p) || mend_bare_action(p) || mend_missing_from(p) ||
                                    mend_keyword(p) || mend_missing_separator(p) || mend_spaces_in_name(p));
}

void phrase_mend(phrase *p)
{
    for (int mends = 0; mends < MOST_MENDS && p->fault < p->count && mend_one(p);)
        mends++;
}
