// Renders diagnostics for people and for programs.
#include "base/diagnostics.h"

#include "base/utf8.h"

#include <string.h>

// How much of a long line is shown on each side of where a place starts, in bytes.
enum { SHOWN_BEFORE = 120, SHOWN_AFTER = 160 };

enum { LISTED_LINES = 8 };

// A diagnostic, with those after it that tell of the same unknown name.
typedef struct folded {
    const diagnostic *first;
    size_t count, other_line_count;
    uint32_t other_lines[LISTED_LINES];
} folded;

typedef struct palette {
    const char *strong, *accent, *faint, *plain;
} palette;

static void add_printable(buffer *out, const char *text)
{
    buffer_add_printable(out, text, strlen(text));
}

// How many cells of a terminal a character takes: none for an accent, two for an East Asian letter or an
// emoji.
static size_t cells_of(uint32_t character)
{
    static const struct {
        uint32_t first, last, cells;
    } ranges[] = {{0x300, 0x36f, 0},   {0x1100, 0x115f, 2}, {0x200b, 0x200f, 0},   {0x3099, 0x309a, 0},
                  {0x2e80, 0xa4cf, 2}, {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},
                  {0xff01, 0xff60, 2}, {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (character >= ranges[i].first && character <= ranges[i].last)
            return ranges[i].cells;
    }
    return 1;
}

static size_t cells_between(const char *text, uint32_t start, uint32_t end)
{
    size_t cells = 0;
    for (uint32_t at = start; at < end; at++) {
        uint32_t character;
        if ((unsigned char)text[at] < 0x80)
            cells++;
        else if (utf8_decode(text + at, end - at, &character))
            cells += cells_of(character);
    }
    return cells;
}

// The part of its first line that is shown around a place.
static span shown_around(span place)
{
    const char *text = place.source->text;
    span shown = {place.source, place.start, place.start};
    while (shown.start && text[shown.start - 1] != '\n' &&
           (place.start - shown.start < SHOWN_BEFORE || utf8_continues(text[shown.start])))
        shown.start--;
    while (shown.end < place.source->length && text[shown.end] != '\n' &&
           (shown.end - place.start < SHOWN_AFTER || utf8_continues(text[shown.end])))
        shown.end++;
    return shown;
}

static void add_excerpt(buffer *out, span place, const char *help, const palette *colours)
{
    const char *text = place.source->text;
    place.start = place.start < place.source->length ? place.start : place.source->length;
    span shown = shown_around(place);
    const char *lead = shown.start && text[shown.start - 1] != '\n' ? "..." : "";
    bool cut = shown.end < place.source->length && text[shown.end] != '\n';

    buffer_add(out, colours->faint);
    size_t margin = out->length;
    buffer_format(out, "%5u ", (unsigned)span_position(place).line);
    margin = out->length - margin;
    buffer_format(out, "|%s %s", colours->plain, lead);
    buffer_add_printable(out, text + shown.start, shown.end - shown.start);
    buffer_format(out, "%s\n%*s%s|%s ", cut ? "..." : "", (int)margin, "", colours->faint, colours->plain);

    size_t carets = cells_between(text, place.start, place.end < shown.end ? place.end : shown.end);
    buffer_add_repeated(out, ' ', strlen(lead) + cells_between(text, shown.start, place.start));
    buffer_add(out, colours->accent);
    buffer_add_repeated(out, '^', carets ? carets : 1);
    if (help) {
        buffer_add_char(out, ' ');
        add_printable(out, help);
    }
    buffer_format(out, "%s\n", colours->plain);
}

static void add_location(buffer *out, const char *path, position at, const palette *colours)
{
    buffer_add(out, colours->strong);
    add_printable(out, *path ? path : "stance");
    if (at.line)
        buffer_format(out, ":%u", (unsigned)at.line);
    if (at.line && at.column)
        buffer_format(out, ":%u", (unsigned)at.column);
    buffer_format(out, ":%s ", colours->plain);
}

static void add_other_lines(buffer *out, const folded *fault)
{
    size_t count = fault->other_line_count;
    if (!count)
        return;
    buffer_add(out, count == 1 ? "      = also on line" : "      = also on lines");
    for (size_t i = 0; i < count && i < LISTED_LINES; i++)
        buffer_format(out, "%s %u", !i ? "" : i + 1 < count ? "," : " and", (unsigned)fault->other_lines[i]);
    if (count > LISTED_LINES)
        buffer_format(out, " and %zu more", count - LISTED_LINES);
    buffer_add_char(out, '\n');
}

static void add_fault(buffer *out, const folded *fault, bool colour)
{
    const diagnostic *item = fault->first;
    palette colours = {"", "", "", ""};
    if (colour)
        colours = (palette){"\033[1m", item->severity == SEVERITY_ERROR ? "\033[1;31m" : "\033[1;33m",
                            "\033[34m", "\033[0m"};
    add_location(out, item->path, item->position, &colours);
    buffer_format(out, "%s%s[%s]:%s ", colours.accent, severity_text(item->severity),
                  diagnostic_code_text(item->code), colours.plain);
    add_printable(out, item->message);
    if (fault->count > 1)
        buffer_format(out, " (%zu times)", fault->count);
    buffer_add_char(out, '\n');
    if (item->place.source) {
        add_excerpt(out, item->place, item->help, &colours);
    } else if (item->help) {
        buffer_add(out, "      = ");
        add_printable(out, item->help);
        buffer_add_char(out, '\n');
    }
    add_other_lines(out, fault);
    colours.accent = colours.faint;
    for (size_t i = 0; i < item->related.count; i++) {
        const related_place *related = &item->related.items[i];
        add_location(out, related->place.source->path, span_position(related->place), &colours);
        buffer_add(out, "note: ");
        add_printable(out, related->message);
        buffer_add_char(out, '\n');
        add_excerpt(out, related->place, NULL, &colours);
    }
}

// Gives an entry for each diagnostic of the list. That of one which joined an earlier entry stays empty.
static folded *fold_unknown_names(arena *memory, const diagnostics *list)
{
    folded *faults = ARENA_ARRAY(memory, folded, list->count);
    name_map firsts = {0};
    for (size_t i = 0; faults && i < list->count; i++) {
        const diagnostic *item = list->items[i];
        bool folds = diagnostic_is_unknown_name(item);
        uint32_t first = folds ? name_map_find(&firsts, item->code, item->message) : NAME_MISSING;
        if (first != NAME_MISSING && strcmp(list->items[first]->path, item->path) == 0) {
            folded *fault = &faults[first];
            fault->count += 1 + item->repeats;
            if (fault->other_line_count++ < LISTED_LINES)
                fault->other_lines[fault->other_line_count - 1] = item->position.line;
            continue;
        }
        faults[i] = (folded){item, .count = 1 + item->repeats};
        if (folds)
            name_map_set(memory, &firsts, item->code, item->message, (uint32_t)i);
    }
    return faults;
}

void text_report_add(buffer *out, text_report *report, const diagnostics *list)
{
    arena scratch = arena_like(out->memory);
    const folded *faults = list->count ? fold_unknown_names(&scratch, list) : NULL;
    for (size_t i = 0; faults && i < list->count; i++) {
        const diagnostic *item = faults[i].first;
        if (!item)
            continue;
        bool is_error = item->severity == SEVERITY_ERROR;
        if (report->shown_errors < SHOWN_ERROR_LIMIT) {
            add_fault(out, &faults[i], report->colour);
            report->shown_errors += is_error;
        } else {
            *(is_error ? &report->hidden_errors : &report->hidden_warnings) += 1;
            report->has_uncounted_errors |= item->code == CODE_TOO_MANY_ERRORS;
        }
    }
    arena_close(&scratch, out->memory);
}

void text_report_end(buffer *out, const text_report *report)
{
    size_t errors = report->hidden_errors, warnings = report->hidden_warnings;
    if (!errors && !warnings)
        return;
    buffer_format(out, "stance: stopped after %d errors; not shown: ", SHOWN_ERROR_LIMIT);
    if (errors)
        buffer_format(out, "%s%zu more error%s%s", report->has_uncounted_errors ? "at least " : "", errors,
                      errors == 1 ? "" : "s", warnings ? " and " : "");
    if (warnings)
        buffer_format(out, "%zu warning%s", warnings, warnings == 1 ? "" : "s");
    buffer_add_char(out, '\n');
}

void diagnostics_render_text(buffer *out, const diagnostics *list, bool colour)
{
    text_report report = {.colour = colour};
    text_report_add(out, &report, list);
    text_report_end(out, &report);
}

void diagnostics_render_msbuild(buffer *out, const diagnostics *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const diagnostic *item = list->items[i];
        add_printable(out, *item->path ? item->path : "stance");
        if (item->position.line)
            buffer_format(out, "(%u,%u)", (unsigned)item->position.line,
                          (unsigned)(item->position.column ? item->position.column : 1));
        buffer_format(out, ": %s %s: ", severity_text(item->severity), diagnostic_code_text(item->code));
        add_printable(out, item->message);
        if (item->help) {
            buffer_add(out, "; ");
            add_printable(out, item->help);
        }
        buffer_add_char(out, '\n');
    }
}

// Opens an object with the members that give a place.
static void open_json_place(buffer *out, const char *path, position start, span place)
{
    start = (position){start.line ? start.line : 1, start.column ? start.column : 1, 0};
    position end = place.source ? source_position(place.source, place.end) : start;
    buffer_add(out, "{\"file\": ");
    buffer_add_json(out, path);
    buffer_format(out, ", \"line\": %u, \"column\": %u, \"end_line\": %u, \"end_column\": %u",
                  (unsigned)start.line, (unsigned)start.column, (unsigned)end.line, (unsigned)end.column);
}

static void add_json_member(buffer *out, const char *key, const char *text)
{
    buffer_format(out, ", \"%s\": ", key);
    buffer_add_json(out, text);
}

static void add_json_note(buffer *out, span place, const char *key, const char *text)
{
    open_json_place(out, place.source->path, span_position(place), place);
    add_json_member(out, key, text);
    buffer_add_char(out, '}');
}

void diagnostic_render_json(buffer *out, const diagnostic *item)
{
    open_json_place(out, item->path, item->position, item->place);
    add_json_member(out, "severity", severity_text(item->severity));
    add_json_member(out, "code", diagnostic_code_text(item->code));
    add_json_member(out, "message", item->message);
    if (item->repeats)
        buffer_format(out, ", \"count\": %zu", item->repeats + 1);
    if (item->help)
        add_json_member(out, "help", item->help);
    for (size_t i = 0; i < item->related.count; i++) {
        buffer_add(out, i ? ", " : ", \"related\": [");
        add_json_note(out, item->related.items[i].place, "message", item->related.items[i].message);
    }
    if (item->related.count)
        buffer_add_char(out, ']');
    if (item->fix) {
        buffer_add(out, ", \"fix\": ");
        add_json_note(out, item->fix_place, "replacement", item->fix);
    }
    buffer_add_char(out, '}');
}

void diagnostics_render_json(buffer *out, const diagnostics *list)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < list->count; i++) {
        buffer_add(out, i ? ",\n  " : "\n  ");
        diagnostic_render_json(out, list->items[i]);
    }
    buffer_add(out, list->count ? "\n]\n" : "]\n");
}
