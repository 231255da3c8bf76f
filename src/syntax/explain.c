// Words the error for a phrase that does not parse: what was expected, and how the statement is written.
#include "syntax/phrase.h"

#include "base/utf8.h"

#include <string.h>

enum { LONGEST_QUOTATION = 200 };

const char *phrase_text(const phrase *p, size_t first, size_t last)
{
    span place = phrase_span(p, first, last);
    const char *start = place.source->text + place.start;
    size_t length = place.end - place.start < LONGEST_QUOTATION ? place.end - place.start : LONGEST_QUOTATION;
    while (length && utf8_continues(start[length]))
        length--;
    const char *text = arena_copy(p->tree->memory, start, length);
    return text ? text : "";
}

bool phrase_is_broken(const phrase *p)
{
    for (size_t i = 0; i < p->count; i++) {
        if (p->tokens[i].is_broken)
            return true;
    }
    return false;
}

static bool parses_after(const phrase *p, const token_kind *opening, size_t length)
{
    probe trial;
    probe_start(&trial);
    for (size_t i = 0; i < length; i++)
        probe_feed(&trial, opening[i]);
    if (probe_feed_all(&trial, p->tokens, p->count - 1) < p->count - 1)
        return false;
    return probe_expects(&trial, p->tokens[p->count - 1].kind == TOKEN_OPEN_BRACE ? TOKEN_OPEN_BRACE
                                                                                  : TOKEN_LINE_END);
}

probe_context phrase_home(const phrase *p)
{
    static const token_kind block[] = {TOKEN_CHART, TOKEN_NAME, TOKEN_OPEN_BRACE, TOKEN_ENTRY,
                                       TOKEN_OPEN_BRACE};
    static const token_kind clip[] = {TOKEN_CLIP, TOKEN_NAME, TOKEN_OPEN_BRACE};
    if (parses_after(p, block, 0))
        return CONTEXT_FILE;
    if (parses_after(p, block, COUNT_OF(block) - 2))
        return CONTEXT_BODY;
    if (parses_after(p, block, COUNT_OF(block)))
        return CONTEXT_BLOCK;
    return parses_after(p, clip, COUNT_OF(clip)) ? CONTEXT_CLIP : probe_find_context(p->before);
}

static bool starts_expression(token_kind kind)
{
    return (kind >= TOKEN_NAME && kind <= TOKEN_DURATION) || kind == TOKEN_TRUE || kind == TOKEN_FALSE ||
           kind == TOKEN_NOT || kind == TOKEN_MINUS || kind == TOKEN_OPEN_PAREN;
}

// Leaves out of a list of expected tokens those that another entry covers, or that would only lengthen a
// name.
static bool is_worth_listing(const probe *at, token_kind kind)
{
    if (probe_expects(at, TOKEN_NOT) && starts_expression(kind))
        return false;
    if (probe_expects(at, TOKEN_OR) &&
        (token_is_binary_operator(kind) || kind == TOKEN_QUESTION || kind == TOKEN_OPEN_PAREN))
        return false;
    if (kind == TOKEN_QUOTED)
        return !probe_expects(at, TOKEN_NAME);
    return kind != TOKEN_DOT && (!token_ends_phrase(kind) || kind == TOKEN_OPEN_BRACE);
}

static const char *list_expected(const phrase *p, const probe *at, bool words_only)
{
    const char *entries[TOKEN_KIND_COUNT];
    size_t count = 0;
    if (probe_expects(at, TOKEN_NOT))
        entries[count++] = "an expression";
    for (token_kind kind = words_only ? FIRST_WORD_TOKEN : TOKEN_NAME; kind <= LAST_KEYWORD_TOKEN; kind++) {
        if (!probe_expects(at, kind) || !is_worth_listing(at, kind))
            continue;
        bool is_plain = words_only || kind <= TOKEN_DURATION;
        entries[count++] = arena_format(p->tree->memory, is_plain ? "%s" : "'%s'", token_kind_text(kind));
    }
    if (probe_expects(at, TOKEN_OR))
        entries[count++] = "an operator";
    if (!words_only && probe_expects(at, TOKEN_LINE_END))
        entries[count++] = token_kind_text(TOKEN_LINE_END);
    buffer list = {.memory = p->tree->memory};
    for (size_t i = 0; i < count && !list.memory->failed; i++)
        buffer_format(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", entries[i]);
    return buffer_text(&list);
}

static const char *const examples[TOKEN_KIND_COUNT] = {
    [TOKEN_IMPORT] = "import \"shared.chart\"",
    [TOKEN_CLIPS] = "clips from \"hero.glb\"",
    [TOKEN_FPS] = "fps 30",
    [TOKEN_CONST] = "const top_speed = 4.5",
    [TOKEN_LET] = "let moving = speed > 0",
    [TOKEN_ENUM] = "enum weapon { sword, bow }",
    [TOKEN_INPUT] = "input speed: float",
    [TOKEN_VAR] = "var combo: int = 0",
    [TOKEN_PREDICATE] = "predicate moving, airborne",
    [TOKEN_EVENT] = "event jump buffer 100ms, hit(damage: int)",
    [TOKEN_SIGNAL] = "signal step, hurt(amount: int)",
    [TOKEN_FACING] = "facing heading by (x, y) sectors 8",
    [TOKEN_CLIP] = "clip run 600ms loop",
    [TOKEN_MARKER] = "marker hit at 450ms",
    [TOKEN_WINDOW] = "window hitbox 400ms..550ms",
    [TOKEN_CURVE] = "curve grip = 0 at 0%, 1 at 20%",
    [TOKEN_TRAVEL] = "travel forward = 0 at 0%, 1.5 at 100%",
    [TOKEN_TIMER] = "timer cooldown",
    [TOKEN_BLEND] = "blend move by speed { idle at 0, run at 4 }",
    [TOKEN_TEMPLATE] = "template attack(motion) { ... }",
    [TOKEN_NEVER] = "never in(dead) and during(hitbox)",
    [TOKEN_CHART] = "chart hero { ... }",
    [TOKEN_STATE] = "state idle { ... }",
    [TOKEN_REGION] = "region legs { ... }",
    [TOKEN_LAYER] = "layer arms { ... }",
    [TOKEN_FINAL] = "final dead",
    [TOKEN_HISTORY] = "history last -> idle",
    [TOKEN_DEEP] = "deep history last",
    [TOKEN_INITIAL] = "initial idle",
    [TOKEN_ENTRY] = "entry play idle",
    [TOKEN_EXIT] = "exit { stop; emit left }",
    [TOKEN_USE] = "use attack(slash)",
    [TOKEN_WEIGHT] = "weight 0.5",
    [TOKEN_CHANCE] = "chance 3",
    [TOKEN_SCORE] = "score 1 / distance",
    [TOKEN_WHEN] = "when speed > 0 -> run",
    [TOKEN_ON] = "on jump if grounded -> rising",
    [TOKEN_AFTER] = "after 450ms -> idle",
    [TOKEN_EVERY] = "every 1s { emit step }",
    [TOKEN_PLAY] = "play run fade 100ms",
    [TOKEN_STOP] = "stop fade 100ms",
    [TOKEN_FADE] = "fade 50ms",
    [TOKEN_EMIT] = "emit hurt(10)",
    [TOKEN_RAISE] = "raise landed",
    [TOKEN_START] = "start cooldown 2s",
    [TOKEN_CLEAR] = "clear cooldown",
    [TOKEN_IF] = "if hp > 0 { ... } else { ... }",
};

static bool is_comparison(token_kind kind)
{
    return kind >= TOKEN_EQUAL && kind <= TOKEN_GREATER_EQUAL;
}

static bool is_type_name(const char *word)
{
    return strcmp(word, "bool") == 0 || strcmp(word, "int") == 0 || strcmp(word, "float") == 0 ||
           strcmp(word, "duration") == 0;
}

// Whether the phrase comes right after a '}' on the same line.
static bool follows_block(const phrase *p)
{
    span place = phrase_span(p, 0, 0);
    size_t end = place.start;
    while (end && (place.source->text[end - 1] == ' ' || place.source->text[end - 1] == '\t'))
        end--;
    return end && place.source->text[end - 1] == '}';
}

// Advice for what is written in a statement that has no place for it, or NULL.
static const char *find_other_place(const phrase *p, token_kind previous, token_kind found)
{
    token_kind first = p->tokens[0].kind;
    if (previous == TOKEN_STOP && found == TOKEN_NAME)
        return "write 'stop on arms' to empty a layer, or 'clear cooldown' to end a timer";
    if (first == TOKEN_TIMER && found == TOKEN_DURATION)
        return "a timer gets its length when it starts: 'start cooldown 2s'";
    if (first == TOKEN_ON && p->fault == 2 && previous == TOKEN_WINDOW && found == TOKEN_NAME)
        return "wait for a window with 'when during(hitbox)'";
    if ((first == TOKEN_AFTER || first == TOKEN_EVERY) && found == TOKEN_DOTS)
        return "for a delay between two lengths, write 'random(1s, 2s)'";
    bool is_play = first == TOKEN_PLAY || (p->fault > 1 && p->tokens[1].kind == TOKEN_PLAY);
    if (is_play && (found == TOKEN_LOOP || found == TOKEN_ONCE || found == TOKEN_PINGPONG))
        return "the clip says whether it repeats: 'clip run 600ms loop'";
    return NULL;
}

// Advice for the mistakes that the tokens around the fault give away, or NULL.
static const char *find_advice(const phrase *p, const probe *at)
{
    token_kind first = p->tokens[0].kind;
    token_kind previous = p->fault ? p->tokens[p->fault - 1].kind : TOKEN_LINE_END;
    token_kind found = p->tokens[p->fault].kind;
    token_kind next = p->fault + 1 < p->count ? p->tokens[p->fault + 1].kind : TOKEN_LINE_END;
    if (is_comparison(found) && probe_expects(at, TOKEN_OR))
        return "comparisons do not chain: write 'a < b and b < c'";
    if (previous == TOKEN_OPEN_PAREN && found == TOKEN_CLOSE_PAREN)
        return "with nothing between them, leave the parentheses out";
    if (found == TOKEN_MINUS && next == TOKEN_MINUS && p->fault + 3 < p->count)
        return "a comment starts with '//' or '#'";
    if ((found == TOKEN_PLUS || found == TOKEN_MINUS) && next == found)
        return found == TOKEN_PLUS ? "write 'count += 1'" : "write 'count -= 1'";
    if ((found == TOKEN_STAR || found == TOKEN_SLASH) && next == TOKEN_ASSIGN)
        return found == TOKEN_STAR ? "write 'x = x * 2'" : "write 'x = x / 2'";
    if (found == TOKEN_STAR && next == TOKEN_SLASH)
        return "this '*/' ends no comment, since comments do not nest";
    if (p->fault == 0 && token_is_binary_operator(found))
        return "to go on from the line before, put the operator at the end of that line";
    if (p->fault == 0 && is_type_name(phrase_text(p, 0, 0)))
        return "a value is declared at the top of the file, as in 'input speed: float' or 'var combo: int'";
    if (p->fault == 1 &&
        (strcmp(phrase_text(p, 0, 0), "elif") == 0 || strcmp(phrase_text(p, 0, 0), "elseif") == 0))
        return "write 'else if'";
    if (found == TOKEN_ELSE && probe_find_context(p->before) == CONTEXT_LIST)
        return "a blend's 'else' goes before its braces: 'blend carry by held else carry_any { ... }'";
    if (found == TOKEN_ELSE)
        return "'else' follows the block of an 'if'; among transitions, a last 'when true -> ...' does its "
               "job";
    if (first == TOKEN_WHEN && found == TOKEN_IF)
        return "a 'when' has one condition: join the two with 'and'";
    if (first == TOKEN_WHEN && token_ends_phrase(found) && probe_expects(at, TOKEN_ARROW))
        return "a 'when' needs a target or a block, as in 'when speed > 0 -> run'";
    if (first == TOKEN_ON && found == TOKEN_OPEN_PAREN && previous != TOKEN_OPEN_PAREN)
        return "leave the parameters out: the guard and the block see them by their declared names";
    if (first == TOKEN_ON && found == TOKEN_COMMA && p->tokens[1].kind == TOKEN_MARKER &&
        probe_expects(at, TOKEN_IF))
        return "a line waits for one marker: write a line for each, or give the markers one name";
    if ((first == TOKEN_ON || first == TOKEN_AFTER || first == TOKEN_EVERY) && found == TOKEN_IF)
        return "a transition has one guard, before its '->': 'on jump if grounded -> rising'";
    if (found == TOKEN_ARROW && p->fault == 0 && probe_find_context(p->before) == CONTEXT_BODY)
        return follows_block(p) ? "the target goes before the block: 'on jump -> rising { emit leap }'"
                                : "a transition starts with 'on', 'when', 'after' or 'every'; 'initial' "
                                  "chooses the first child";
    if (found == TOKEN_ARROW && (first == TOKEN_ENTRY || probe_find_context(p->before) == CONTEXT_BLOCK))
        return "an action cannot change the state: raise an event, or write a transition";
    return find_other_place(p, previous, found);
}

// The example for the statement, or for the action that follows its `entry` or `exit`.
static const char *find_example(const phrase *p)
{
    token_kind first = p->tokens[0].kind;
    bool is_prefix =
        first == TOKEN_ENTRY || first == TOKEN_EXIT || first == TOKEN_PARALLEL || first == TOKEN_ELSE;
    if (is_prefix && p->fault > 1 && examples[p->tokens[1].kind])
        return examples[p->tokens[1].kind];
    return probe_expects(p->before, first) ? examples[first] : NULL;
}

static void explain_misplaced(const phrase *p, probe_context home)
{
    static const char *const homes[] = {
        [CONTEXT_FILE] = "at the top of the file, outside all braces",
        [CONTEXT_BODY] = "directly inside a chart, a state or a template",
        [CONTEXT_BLOCK] = "after 'entry' or 'exit', or in the block of a transition",
        [CONTEXT_CLIP] = "in the braces of a clip",
    };
    diagnostics *problems = p->tree->problems;
    span place = phrase_span(p, 0, 0);
    diagnostic *error =
        token_is_keyword(p->tokens[0].kind)
            ? diagnostics_error(problems, CODE_SYNTAX, place, "'%s' cannot stand here", phrase_text(p, 0, 0))
            : diagnostics_error(problems, CODE_SYNTAX, place, "an assignment cannot stand here");
    if (home == CONTEXT_BLOCK && p->tokens[1].kind == TOKEN_ASSIGN &&
        probe_find_context(p->before) == CONTEXT_FILE)
        diagnostic_help(problems, error, "to declare a value, start with 'const' or 'let'");
    else
        diagnostic_help(problems, error, "it belongs %s", homes[home]);
}

static diagnostic *report_expected(const phrase *p, const char *expected)
{
    diagnostics *problems = p->tree->problems;
    token_kind found = p->tokens[p->fault].kind;
    size_t index = p->fault;
    bool is_on_later_line = index > 0 && found == TOKEN_CLOSE_BRACE && p->tokens[index].starts_line;
    if (found != TOKEN_LINE_END && found != TOKEN_END_OF_TEXT && !is_on_later_line &&
        p->tokens[index].end > p->tokens[index].start)
        return diagnostics_error(problems, CODE_SYNTAX, phrase_span(p, index, index), "expected %s, not '%s'",
                                 expected, phrase_text(p, index, index));
    if (index == 0)
        return diagnostics_error(problems, CODE_SYNTAX, phrase_span(p, 0, 0), "expected %s", expected);
    index--;
    return diagnostics_error(problems, CODE_SYNTAX, phrase_span(p, index, index), "expected %s after '%s'",
                             expected, phrase_text(p, index, index));
}

static void explain_start(const phrase *p, probe_context context)
{
    static const char *const statements[] = {
        [CONTEXT_FILE] = "a declaration",
        [CONTEXT_BODY] = "a state, a transition or another part of a state",
        [CONTEXT_BLOCK] = "an action",
        [CONTEXT_CLIP] = "a marker, a window, a curve or a travel",
    };
    diagnostic *error = report_expected(p, statements[context]);
    const char *advice = find_advice(p, p->before);
    if (advice)
        diagnostic_help(p->tree->problems, error, "%s", advice);
    else
        diagnostic_help(p->tree->problems, error, "start with %s", list_expected(p, p->before, true));
}

static void explain_middle(const phrase *p, const probe *at)
{
    diagnostic *error = report_expected(p, list_expected(p, at, false));
    const char *advice = find_advice(p, at);
    const char *example = find_example(p);
    if (advice)
        diagnostic_help(p->tree->problems, error, "%s", advice);
    else if (example && p->tokens[p->fault].kind == TOKEN_COMMA && probe_expects(at, TOKEN_LINE_END))
        diagnostic_help(p->tree->problems, error, "write a statement for each, as in: %s", example);
    else if (example)
        diagnostic_help(p->tree->problems, error, "for example: %s", example);
    else if (probe_expects(at, TOKEN_PLUS_ASSIGN))
        diagnostic_help(p->tree->problems, error,
                        "an action is an assignment, or starts with play, stop, fade, emit, raise, start, "
                        "clear, use or if");
}

void phrase_explain(const phrase *p)
{
    probe at;
    phrase_probe(p, p->fault, &at);
    probe_context context = probe_find_context(p->before);
    probe_context home = context == CONTEXT_LIST ? context : phrase_home(p);
    if (probe_try(&at, p->tokens[p->fault].kind) == PROBE_OVERFLOWED)
        diagnostics_error(p->tree->problems, CODE_LIMIT, phrase_span(p, p->fault, p->fault),
                          "this expression is nested deeper than the limit of %d", SYNTAX_NESTING_LIMIT);
    else if (home != context)
        explain_misplaced(p, home);
    else if (p->fault == 0 && context != CONTEXT_LIST)
        explain_start(p, context);
    else
        explain_middle(p, &at);
}
