// Reads `stance: allow` comments, and words and reports the findings that nothing silences.
#include "analysis/findings.h"

#include "base/utf8.h"
#include "syntax/tree.h"

#include <string.h>

// One name may be as long as its file, and be in every finding.
enum { LONGEST_NAME_SHOWN = 100 };

static const severity severities[] = {[LINT_WARNING] = SEVERITY_WARNING, [LINT_ERROR] = SEVERITY_ERROR};

static uint32_t bit_of(diagnostic_code code)
{
    return UINT32_C(1) << lint_setting_of(code);
}

// Takes any of these characters from the start of `rest`.
static void skip(span *rest, const char *characters)
{
    static const char no_break_space[] = "\xc2\xa0";
    while (rest->start < rest->end) {
        const char *next = rest->source->text + rest->start;
        if (strncmp(next, no_break_space, strlen(no_break_space)) == 0)
            rest->start += (uint32_t)strlen(no_break_space);
        else if (*next && strchr(characters, *next))
            rest->start++;
        else
            return;
    }
}

static bool take(span *rest, const char *text)
{
    skip(rest, " \t");
    size_t length = strlen(text);
    if (rest->end - rest->start < length || memcmp(rest->source->text + rest->start, text, length) != 0)
        return false;
    rest->start += (uint32_t)length;
    return true;
}

static span take_word(span *rest)
{
    skip(rest, " \t");
    span word = *rest;
    while (rest->start < rest->end && !strchr(" \t\n,;:.(*/\xc2", rest->source->text[rest->start]))
        rest->start++;
    word.end = rest->start;
    return word;
}

// The rules that a comment allows. After the first, a word that is no rule and follows no comma starts the
// author's reason.
static uint32_t allowed_by(lint_findings *out, span rest)
{
    skip(&rest, "/*#");
    if (!take(&rest, "stance:") || !take(&rest, "allow"))
        return 0;
    uint32_t rules = 0;
    for (bool must_be_rule = true;; must_be_rule = take(&rest, ",")) {
        span word = take_word(&rest);
        const char *name = arena_copy(out->memory, word.source->text + word.start, word.end - word.start);
        diagnostic_code code;
        if (!name || (!must_be_rule &&
                      !(diagnostic_code_find(name, &code) && lint_setting_of(code) < LINT_SETTING_COUNT)))
            return rules;
        if (lint_resolve_rule(name, word, SEVERITY_WARNING, &code, out->problems))
            rules |= bit_of(code);
    }
}

static uint32_t allowed_on(const lint_findings *out, const source *file, uint32_t line)
{
    uint32_t rules = name_map_find(&out->allowed, line, file->path);
    return rules == NAME_MISSING ? 0 : rules;
}

static void allow(lint_findings *out, const source *file, uint32_t offset, uint32_t rules)
{
    uint32_t line = source_position(file, offset).line;
    name_map_set(out->memory, &out->allowed, line, file->path, rules | allowed_on(out, file, line));
}

// A comment after code is for that line. One on a line of its own is for the next line of code.
static void read_comments(lint_findings *out, const syntax_comment *comment)
{
    for (uint32_t waiting = 0; comment; comment = comment->next) {
        const source *file = comment->span.source;
        uint32_t rules = allowed_by(out, comment->span);
        if (rules && comment->follows_code)
            allow(out, file, comment->span.start, rules);
        else
            waiting |= rules;
        if (!waiting)
            continue;
        span after = {file, comment->span.end, file->length};
        skip(&after, " \t\n");
        if (comment->next && comment->next->span.start == after.start)
            continue;
        allow(out, file, after.start, waiting);
        waiting = 0;
    }
}

void lint_read_allowances(lint_findings *out)
{
    for (size_t i = 0; i < out->chart->files.count; i++)
        if (out->chart->files.items[i].tree)
            read_comments(out, out->chart->files.items[i].tree->comments);
}

static bool is_allowed(const lint_findings *out, diagnostic_code code, span place)
{
    return place.source && out->allowed.count &&
           allowed_on(out, place.source, span_position(place).line) & bit_of(code);
}

void lint_report(lint_findings *out, diagnostic_code code, finding_place place, const char *format, ...)
{
    const lint_level level = out->settings->levels[lint_setting_of(code)];
    out->latest = NULL;
    // Without memory the analysis may have gone wrong.
    if (out->memory->failed || level == LINT_OFF || is_allowed(out, code, place.text) ||
        is_allowed(out, code, place.use))
        return;
    va_list arguments;
    va_start(arguments, format);
    out->latest = diagnostics_add(out->problems, severities[level], code, place.text, format, arguments);
    va_end(arguments);
    LINT_RELATE(out, place.use, "the template is used here");
}

void lint_settle_art_warnings(const model *chart, const lint_settings *settings, diagnostics *problems)
{
    if (!chart || !problems->warning_count)
        return;
    arena scratch = arena_like(problems->memory);
    lint_findings out = {chart, settings, &(diagnostics){.memory = &scratch}, .memory = &scratch};
    lint_read_allowances(&out);
    name_map allowed_files = {0};
    for (size_t i = 0; i < chart->files.count && !scratch.failed; i++)
        if (is_allowed(&out, CODE_ART_FILE, chart->files.items[i].span))
            name_map_set(&scratch, &allowed_files, 0, chart->files.items[i].path, 0);
    const lint_level level = settings->levels[lint_setting_of(CODE_ART_FILE)];
    size_t kept = 0;
    for (size_t i = 0; i < problems->count; i++) {
        diagnostic *item = problems->items[i];
        if (item->code == CODE_ART_FILE && item->severity == SEVERITY_WARNING) {
            if (level == LINT_OFF || name_map_find(&allowed_files, 0, item->path) != NAME_MISSING)
                continue;
            item->severity = severities[level];
        }
        problems->items[kept++] = item;
    }
    problems->count = kept;
    arena_close(&scratch, problems->memory);
    diagnostics_sort(problems);
}

const char *lint_name(const lint_findings *out, const char *name)
{
    buffer shown = {.memory = out->memory};
    size_t length = strnlen(name, LONGEST_NAME_SHOWN);
    while (length && utf8_continues(name[length]))
        length--;
    if (name[length])
        buffer_format(&shown, "%.*s...", (int)length, name);
    else
        buffer_add_name(&shown, name);
    return buffer_text(&shown);
}

static void add_path(buffer *path, const lint_findings *out, const model_state *state)
{
    if (state->depth > 1) {
        add_path(path, out, &out->chart->states.items[state->parent]);
        buffer_add_char(path, '.');
    }
    buffer_add(path, lint_name(out, state->name));
}

const char *lint_path(const lint_findings *out, uint32_t state)
{
    buffer path = {.memory = out->memory};
    add_path(&path, out, written_state(out->chart, state));
    return buffer_text(&path);
}
