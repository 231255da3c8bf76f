// Adds to a list of diagnostics, and puts it in order.
#include "base/diagnostics.h"

#include "base/number.h"
#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A message may quote a name, and a name may be as long as its file.
enum { LONGEST_MESSAGE = 1000 };

#define AS_CODE_TEXT(name, text) text,
static const char *const code_texts[] = {DIAGNOSTIC_CODES(AS_CODE_TEXT)};

const char *diagnostic_code_text(diagnostic_code code)
{
    return code_texts[code];
}

bool diagnostic_code_find(const char *text, diagnostic_code *code)
{
    for (size_t i = 0; i < CODE_COUNT; i++) {
        if (strcmp(text, code_texts[i]) == 0) {
            *code = (diagnostic_code)i;
            return true;
        }
    }
    return false;
}

const char *severity_text(severity level)
{
    return level == SEVERITY_ERROR ? "error" : "warning";
}

typedef struct message {
    char text[LONGEST_MESSAGE + sizeof "..."];
} message;

PRINTF_LIKE(2, 0) static void write_message(message *out, const char *format, va_list arguments)
{
    if (vsnprintf(out->text, sizeof out->text, format, arguments) <= LONGEST_MESSAGE)
        return;
    size_t end = LONGEST_MESSAGE;
    while (end && utf8_continues(out->text[end]))
        end--;
    memcpy(out->text + end, "...", sizeof "...");
}

PRINTF_LIKE(2, 0) static const char *keep_message(diagnostics *list, const char *format, va_list arguments)
{
    if (list->memory->failed)
        return NULL;
    message written;
    write_message(&written, format, arguments);
    return arena_string(list->memory, written.text);
}

static diagnostic *append(diagnostics *list, diagnostic item)
{
    diagnostic *kept = ARENA_NEW(list->memory, diagnostic);
    if (!kept || !ARRAY_APPEND(list->memory, list, kept))
        return NULL;
    *kept = item;
    *(item.severity == SEVERITY_ERROR ? &list->error_count : &list->warning_count) += 1;
    return kept;
}

bool diagnostic_is_unknown_name(const diagnostic *item)
{
    return strncmp(code_texts[item->code], "unknown-", strlen("unknown-")) == 0;
}

// The earlier diagnostic at an index, if it says the same as `item` about the same line.
static diagnostic *same_on_line(const diagnostics *list, uint32_t index, const diagnostic *item,
                                const char *text)
{
    diagnostic *earlier = item->place.source && index < list->count ? list->items[index] : NULL;
    bool is_same = earlier && earlier->place.source == item->place.source && earlier->code == item->code &&
                   earlier->position.line == item->position.line && strcmp(earlier->message, text) == 0;
    return is_same ? earlier : NULL;
}

// Says whether an earlier diagnostic stands for this one, and counts it there if its place is new.
static bool is_covered(diagnostics *list, const diagnostic *item, const char *text)
{
    if (same_on_line(list, name_map_find(&list->seen, item->place.start, text), item, text))
        return true;
    uint32_t index = name_map_find(&list->seen_on_line, item->position.line, text);
    diagnostic *earlier = same_on_line(list, index, item, text);
    if (!earlier)
        return false;
    earlier->repeats++;
    name_map_set(list->memory, &list->seen, item->place.start, earlier->message, index);
    return true;
}

static bool may_come_from_decimal_comma(const diagnostic *item)
{
    return item->code == CODE_WRONG_ARGUMENTS || item->code == CODE_OUT_OF_RANGE ||
           item->code == CODE_TYPE_MISMATCH || item->code == CODE_BAD_BLEND || item->code == CODE_ART_FILE ||
           item->code == CODE_SYNTAX;
}

// Where a list is allowed, `0,5` reads as two numbers, and the fault shows as something else.
static void note_decimal_comma(diagnostics *list, diagnostic *item)
{
    enum { LONGEST_PLACE = 80 };
    if (!item || !item->place.source || item->place.end - item->place.start > LONGEST_PLACE ||
        !may_come_from_decimal_comma(item) || !item->message || strstr(item->message, "decimal comma"))
        return;
    span place = item->place;
    const char *text = place.source->text;
    // The fault may show only after the decimals and their unit.
    uint32_t at = place.start;
    while (at > 0 && place.start - at < LONGEST_PLACE && text[at - 1] &&
           strchr("0123456789ms%", text[at - 1]))
        at--;
    for (at -= at > 0; at <= place.end && at < place.source->length; at++) {
        if (number_has_decimal_comma(text, at)) {
            diagnostic_relate(list, item, (span){place.source, at, at + 1},
                              "if this is a decimal comma, write a point");
            return;
        }
    }
}

PRINTF_LIKE(3, 0)
static diagnostic *add(diagnostics *list, diagnostic item, const char *format, va_list arguments)
{
    bool is_error = item.severity == SEVERITY_ERROR;
    if (list->memory->failed || (is_error && list->error_count > ERROR_LIMIT))
        return NULL;
    message written;
    write_message(&written, format, arguments);
    if (item.place.source) {
        item.path = item.place.source->path;
        item.position = span_position(item.place);
    }
    if (is_covered(list, &item, written.text))
        return NULL;
    if (is_error && list->error_count == ERROR_LIMIT) {
        item.code = CODE_TOO_MANY_ERRORS;
        item.message =
            arena_format(list->memory, "there are more than %d errors; the rest are left out", ERROR_LIMIT);
        append(list, item);
        return NULL;
    }
    item.message = arena_string(list->memory, written.text);
    name_map_set(list->memory, &list->seen, item.place.start, item.message, (uint32_t)list->count);
    if (diagnostic_is_unknown_name(&item))
        name_map_set(list->memory, &list->seen_on_line, item.position.line, item.message,
                     (uint32_t)list->count);
    diagnostic *kept = append(list, item);
    note_decimal_comma(list, kept);
    return kept;
}

diagnostic *diagnostics_add(diagnostics *list, severity level, diagnostic_code code, span place,
                            const char *format, va_list arguments)
{
    return add(list, (diagnostic){.code = code, .severity = level, .place = place, .path = ""}, format,
               arguments);
}

diagnostic *diagnostics_error(diagnostics *list, diagnostic_code code, span place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostic *item = diagnostics_add(list, SEVERITY_ERROR, code, place, format, arguments);
    va_end(arguments);
    return item;
}

diagnostic *diagnostics_warning(diagnostics *list, diagnostic_code code, span place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostic *item = diagnostics_add(list, SEVERITY_WARNING, code, place, format, arguments);
    va_end(arguments);
    return item;
}

void diagnostics_doubt_comma(diagnostics *list, span place)
{
    span comma = {place.source, place.start - 1, place.start};
    if (!place.start || !number_has_decimal_comma(place.source->text, comma.start) ||
        list->doubted_commas++ >= ERROR_LIMIT)
        return;
    diagnostic *item = diagnostics_warning(list, CODE_DECIMAL_COMMA, comma,
                                           "this looks like a decimal comma, but it separates two positions");
    diagnostic_help(list, item, "write a point for one number, or put a space after the comma for two");
    diagnostic_fix(list, item, comma, ".");
}

diagnostic *diagnostics_file_error(diagnostics *list, diagnostic_code code, const char *path, uint32_t line,
                                   uint32_t column, const char *format, ...)
{
    diagnostic item = {
        .code = code, .path = arena_string(list->memory, path), .position = {line, column, column}};
    va_list arguments;
    va_start(arguments, format);
    diagnostic *kept = add(list, item, format, arguments);
    va_end(arguments);
    return kept;
}

void diagnostic_help(diagnostics *list, diagnostic *item, const char *format, ...)
{
    if (!item)
        return;
    va_list arguments;
    va_start(arguments, format);
    item->help = keep_message(list, format, arguments);
    va_end(arguments);
}

void diagnostic_relate(diagnostics *list, diagnostic *item, span place, const char *format, ...)
{
    if (!item || !place.source || item->related.count == RELATED_LIMIT)
        return;
    FOR_EACH (related_place, known, item->related)
        if (known->place.source == place.source && known->place.start == place.start)
            return;
    va_list arguments;
    va_start(arguments, format);
    related_place related = {place, keep_message(list, format, arguments)};
    va_end(arguments);
    if (related.message)
        ARRAY_APPEND(list->memory, &item->related, related);
}

void diagnostic_fix(diagnostics *list, diagnostic *item, span place, const char *replacement)
{
    if (!item || !place.source || !replacement)
        return;
    item->fix_place = place;
    item->fix = arena_string(list->memory, replacement);
}

void diagnostic_suggest(diagnostics *list, diagnostic *item, const char *name)
{
    if (!item || !name)
        return;
    diagnostic_help(list, item, "did you mean '%s'?", name);
    buffer written = {.memory = list->memory};
    buffer_add_name(&written, name);
    diagnostic_fix(list, item, item->place, buffer_text(&written));
}

void diagnostic_suggest_best(diagnostics *list, diagnostic *item, const suggestion *search)
{
    diagnostic_suggest(list, item, search->best);
    if (search->differs_in_accents)
        diagnostic_help(list, item,
                        "did you mean '%s'? Its accents are composed differently (Unicode NFC and NFD)",
                        search->best);
}

static int compare(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_places(const void *first, const void *second)
{
    const diagnostic *a = *(diagnostic *const *)first;
    const diagnostic *b = *(diagnostic *const *)second;
    int order = compare(a->code == CODE_TOO_MANY_ERRORS, b->code == CODE_TOO_MANY_ERRORS);
    order = order ? order : compare(a->file_order, b->file_order);
    order = order ? order : compare(a->position.line, b->position.line);
    order = order ? order : compare(a->position.column, b->position.column);
    return order ? order : compare(a->order, b->order);
}

void diagnostics_sort(diagnostics *list)
{
    name_map files = {0};
    list->error_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        diagnostic *item = list->items[i];
        if (name_map_find(&files, 0, item->path) == NAME_MISSING)
            name_map_set(list->memory, &files, 0, item->path, (uint32_t)i);
        item->file_order = name_map_find(&files, 0, item->path);
        item->order = i;
        list->error_count += item->severity == SEVERITY_ERROR;
    }
    list->warning_count = list->count - list->error_count;
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_places);
}
