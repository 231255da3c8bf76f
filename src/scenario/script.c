// Reads the commands of a scenario file, and checks that they come in a possible order.
#include "scenario/script.h"

#include "syntax/parse.h"

#include <string.h>

typedef struct reader {
    arena *memory;
    diagnostics *problems;
    token_list *tokens;
    int32_t fps;
    size_t next, end;    // the tokens of the line that are still to be read
    const char *example; // of the line's command
    bool has_saved, has_despawned;
} reader;

static token_kind kind_at(const reader *r, size_t index)
{
    return index < r->end ? (token_kind)r->tokens->tokens[index].kind : TOKEN_LINE_END;
}

static span span_between(const reader *r, size_t first, size_t end)
{
    return span_join(token_span(r->tokens, first), token_span(r->tokens, end - 1));
}

static bool touches_previous(const reader *r, size_t index)
{
    return r->tokens->tokens[index - 1].end == r->tokens->tokens[index].start;
}

static bool take_word(reader *r, const char *word)
{
    bool found = r->next < r->end && token_is(r->tokens, r->next, word);
    r->next += found;
    return found;
}

static bool expected(reader *r, const char *wanted)
{
    bool at_end = r->next == r->end;
    span place = token_span(r->tokens, r->next - at_end);
    const char *found = token_text(r->memory, r->tokens, r->next - at_end);
    if (!found)
        return false;
    diagnostic *item =
        diagnostics_error(r->problems, CODE_SYNTAX, place,
                          at_end ? "expected %s after '%s'" : "expected %s, found '%s'", wanted, found);
    diagnostic_help(r->problems, item, "as in: %s", r->example);
    return false;
}

static bool read_name(reader *r, script_line *line, const char *wanted)
{
    if (!token_is_name(kind_at(r, r->next)))
        return expected(r, wanted);
    line->name_place = token_span(r->tokens, r->next);
    line->name = token_text(r->memory, r->tokens, r->next++);
    return line->name != NULL;
}

static bool read_quoted(reader *r, script_line *line, const char *wanted)
{
    return kind_at(r, r->next) == TOKEN_QUOTED ? read_name(r, line, wanted) : expected(r, wanted);
}

static bool read_whole_number(reader *r, uint64_t *number)
{
    if (kind_at(r, r->next) != TOKEN_INT)
        return expected(r, "a whole number");
    span place = token_span(r->tokens, r->next);
    *number = 0;
    for (uint32_t i = place.start; i < place.end; i++) {
        unsigned digit = (unsigned)(place.source->text[i] - '0');
        if (*number > (UINT64_MAX - digit) / 10)
            return expected(r, "a number that fits in 64 bits");
        *number = *number * 10 + digit;
    }
    r->next++;
    return true;
}

static bool read_expression(reader *r, script_line *line, size_t end, const char *wanted)
{
    if (r->next == end)
        return expected(r, wanted);
    size_t known = r->problems->count;
    line->value = syntax_parse_expression(r->memory, r->tokens, r->next, end, r->fps, r->problems);
    for (size_t i = known; i < r->problems->count; i++)
        if (!r->problems->items[i]->help)
            diagnostic_help(r->problems, r->problems->items[i], "as in: %s", r->example);
    r->next = end;
    return line->value && line->value->kind != EXPRESSION_BROKEN;
}

static bool read_scenario(reader *r, script_line *line)
{
    r->has_saved = r->has_despawned = false;
    return read_quoted(r, line, "a name in quotes");
}

static bool read_seed(reader *r, script_line *line)
{
    return read_whole_number(r, &line->number);
}

static bool read_set(reader *r, script_line *line)
{
    if (!read_name(r, line, "the name of an input"))
        return false;
    if (kind_at(r, r->next) == TOKEN_ASSIGN)
        return expected(r, "a value");
    return read_expression(r, line, r->end, "a value");
}

static bool read_send(reader *r, script_line *line)
{
    if (!read_name(r, line, "the name of an event"))
        return false;
    if (r->next == r->end)
        return true;
    if (kind_at(r, r->next) != TOKEN_OPEN_PAREN)
        return expected(r, "arguments in parentheses");
    if (kind_at(r, r->next + 1) == TOKEN_CLOSE_PAREN) {
        r->next += 2;
        return true;
    }
    r->next--;
    if (!read_expression(r, line, r->end, "arguments"))
        return false;
    if (line->value->kind != EXPRESSION_CALL) {
        diagnostics_error(r->problems, CODE_SYNTAX, line->value->span, "nothing may follow the arguments");
        return false;
    }
    line->value = line->value->call.arguments;
    return true;
}

static bool read_tick(reader *r, script_line *line)
{
    size_t end = r->next + (r->next < r->end);
    while (end < r->end && !token_is(r->tokens, end, "times"))
        end++;
    line->number = 1;
    return read_expression(r, line, end, "a duration") &&
           (!take_word(r, "times") || read_whole_number(r, &line->number));
}

static bool read_show(reader *r, script_line *line)
{
    line->kind = take_word(r, "states") ? LINE_SHOW_STATES
                 : take_word(r, "pose") ? LINE_SHOW_POSE
                                        : line->kind;
    if (line->kind != LINE_SHOW_VALUE)
        return true;
    if (!read_name(r, line, "'states', 'pose', the name of a value or a query"))
        return false;
    size_t first = --r->next, end = first + 1;
    bool is_query = kind_at(r, end) == TOKEN_OPEN_PAREN;
    while (is_query && end < r->end && kind_at(r, end - 1) != TOKEN_CLOSE_PAREN)
        end++;
    buffer spelling = {.memory = r->memory};
    for (size_t i = first; i < end; i++) {
        const char *text = token_text(r->memory, r->tokens, i);
        if (text)
            (kind_at(r, i) == TOKEN_QUOTED ? buffer_add_name : buffer_add)(&spelling, text);
    }
    line->spelling = buffer_text(&spelling);
    line->name = is_query ? line->spelling : line->name;
    return read_expression(r, line, end, "a name");
}

static bool find_trace_kind(reader *r, trace_kind *kind)
{
    const char *word = token_text(r->memory, r->tokens, r->next);
    if (!word)
        return false;
    suggestion search = {.wrong = word};
    for (*kind = TRACE_ENTER; *kind <= TRACE_LAST_OF_A_TICK; ++*kind) {
        if (strcmp(word, trace_kind_word(*kind)) == 0)
            return true;
        suggestion_offer(&search, trace_kind_word(*kind));
    }
    diagnostic *item = diagnostics_error(r->problems, CODE_SCENARIO, token_span(r->tokens, r->next),
                                         "no line of a tick starts with '%s'", word);
    diagnostic_help(
        r->problems, item,
        "they start with enter, exit, emit, play, stop, finish, marker, open, close or done; or, for "
        "an event, with held, taken, expired, discarded or ignored");
    diagnostic_suggest(r->problems, item, search.best);
    return false;
}

// Tokens that touch are one word, such as `-3` or `arms.attack`.
static bool read_trace_words(reader *r, script_line *line)
{
    if (!find_trace_kind(r, &line->traced_kind))
        return false;
    buffer words = {.memory = r->memory};
    syntax_name **last_name = &line->traced_names;
    for (; r->next < r->end; r->next++) {
        token_kind kind = kind_at(r, r->next);
        if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_COMMA) {
            r->example = "expect saw emit hurt 12 fire";
            return expected(r, "words with spaces between them");
        }
        const char *text = token_text(r->memory, r->tokens, r->next);
        if (!text)
            return false;
        if (words.length && token_is_name(kind) && (*last_name = ARENA_NEW(r->memory, syntax_name))) {
            **last_name = (syntax_name){.text = text, .span = token_span(r->tokens, r->next)};
            last_name = &(*last_name)->next;
        }
        if (words.length && !touches_previous(r, r->next))
            buffer_add_char(&words, ' ');
        if (kind == TOKEN_QUOTED)
            buffer_add_name(&words, text);
        else
            buffer_add(&words, text);
    }
    line->name = buffer_text(&words);
    return true;
}

// `saw` and `no` are good names for values too, but in an expression no name can follow them.
static bool read_expect(reader *r, script_line *line)
{
    if (token_is_name(kind_at(r, r->next + 1)))
        line->kind = take_word(r, "saw") ? LINE_EXPECT_SAW : take_word(r, "no") ? LINE_EXPECT_NO : line->kind;
    return line->kind == LINE_EXPECT ? read_expression(r, line, r->end, "a condition, 'saw' or 'no'")
                                     : read_trace_words(r, line);
}

static bool read_save(reader *r, script_line *line)
{
    (void)line;
    r->has_saved = true;
    return true;
}

static bool read_restore(reader *r, script_line *line)
{
    if (!r->has_saved)
        diagnostics_error(r->problems, CODE_SCENARIO, line->place,
                          "there is nothing to restore: no 'save' comes before it in this scenario");
    return r->has_saved;
}

static bool read_reload(reader *r, script_line *line)
{
    return read_quoted(r, line, "a path in quotes");
}

static bool read_load(reader *r, script_line *line)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!read_quoted(r, line, "a save in quotes"))
        return false;
    size_t length = strspn(line->name, digits);
    if (line->name[length + strspn(line->name + length, "=")]) {
        diagnostic *item =
            diagnostics_error(r->problems, CODE_SCENARIO, line->name_place, "this is not Base64");
        diagnostic_help(r->problems, item, "'load' takes the bytes of a save, as a recorder writes them");
        return false;
    }
    char *bytes = arena_allocate(r->memory, length + 1);
    for (uint32_t bits = 0, count = 0; bytes && length--;) {
        bits = bits << 6 | (uint32_t)(strchr(digits, *line->name++) - digits);
        if ((count += 6) >= 8)
            bytes[line->number++] = (char)(bits >> (count -= 8));
    }
    line->name = bytes;
    return bytes != NULL;
}

static bool read_nothing(reader *r, script_line *line)
{
    (void)r;
    (void)line;
    return true;
}

static bool read_despawn(reader *r, script_line *line)
{
    (void)line;
    r->has_despawned = true;
    return true;
}

typedef struct command_form {
    const char *word;
    line_kind kind;
    bool (*read)(reader *r, script_line *line);
    const char *example;
} command_form;

static const command_form forms[] = {
    {"scenario", LINE_SCENARIO, read_scenario, "scenario \"lands into a run\""},
    {"seed", LINE_SEED, read_seed, "seed 7"},
    {"set", LINE_SET, read_set, "set speed 2.5"},
    {"send", LINE_SEND, read_send, "send hit(12)"},
    {"tick", LINE_TICK, read_tick, "tick 16ms times 30"},
    {"show", LINE_SHOW_VALUE, read_show, "show states"},
    {"expect", LINE_EXPECT, read_expect, "expect in(run) and combo == 2; expect no emit hurt"},
    {"save", LINE_SAVE, read_save, "save"},
    {"restore", LINE_RESTORE, read_restore, "restore"},
    {"reload", LINE_RELOAD, read_reload, "reload \"tuned.chart\""},
    {"load", LINE_LOAD, read_load, "load \"iVNUVgIAAAA...\""},
    {"reloaded", LINE_RELOADED, read_nothing, "reloaded"},
    {"despawn", LINE_DESPAWN, read_despawn, "despawn"},
};

static const command_form *read_command_word(reader *r)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (take_word(r, forms[i].word))
            return &forms[i];
    const char *word = token_text(r->memory, r->tokens, r->next);
    if (!word)
        return NULL;
    suggestion search = {.wrong = word};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        suggestion_offer(&search, forms[i].word);
    diagnostic *item = diagnostics_error(r->problems, CODE_SYNTAX, token_span(r->tokens, r->next),
                                         "a scenario has no command '%s'", word);
    diagnostic_help(
        r->problems, item,
        "use scenario, seed, set, send, tick, show, expect, save, restore, reload, load or despawn");
    diagnostic_suggest(r->problems, item, search.best);
    return NULL;
}

static bool read_line(reader *r, script_line *line)
{
    *line = (script_line){.place = span_between(r, r->next, r->end)};
    const command_form *form = read_command_word(r);
    if (!form)
        return false;
    bool was_despawned = r->has_despawned;
    line->kind = form->kind;
    r->example = form->example;
    if (!form->read(r, line))
        return false;
    if (r->next < r->end)
        return expected(r, "the end of the line");
    if (!was_despawned || line->kind == LINE_SCENARIO || line->kind == LINE_EXPECT_SAW ||
        line->kind == LINE_EXPECT_NO)
        return true;
    diagnostic *item =
        diagnostics_error(r->problems, CODE_SCENARIO, line->place, "there is no instance after 'despawn'");
    diagnostic_help(r->problems, item, "only 'expect saw', 'expect no' and 'scenario' may follow it");
    return false;
}

static bool ends_line(const token *item)
{
    return item->kind == TOKEN_LINE_END || item->kind == TOKEN_SEMICOLON || item->kind == TOKEN_END_OF_TEXT;
}

static size_t count_lines(const token_list *list)
{
    size_t count = 0;
    for (size_t i = 1; i < list->count; i++)
        count += ends_line(&list->tokens[i]) && !ends_line(&list->tokens[i - 1]);
    return count;
}

script script_read(arena *memory, const source *text, int32_t fps, diagnostics *problems)
{
    reader r = {.memory = memory, .problems = problems, .fps = fps};
    r.tokens = syntax_tokenize(memory, text, problems);
    script lines = {.items = r.tokens ? ARENA_ARRAY(memory, script_line, count_lines(r.tokens)) : NULL};
    for (size_t first = 0;
         lines.items && first < r.tokens->count && !memory->failed && problems->error_count <= ERROR_LIMIT;
         first = r.end + 1) {
        bool is_broken = false;
        for (r.next = r.end = first; !ends_line(&r.tokens->tokens[r.end]); r.end++)
            is_broken |= r.tokens->tokens[r.end].is_broken;
        if (r.next < r.end && !is_broken && read_line(&r, &lines.items[lines.count]))
            lines.count++;
    }
    return lines;
}
