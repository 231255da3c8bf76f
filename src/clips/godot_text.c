// Finds the sections, properties and values in a .tres or .tscn file.
#include "clips/godot_text.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

static const char OPENERS[] = "([{";
static const char CLOSERS[] = ")]}";

// The character at the cursor, or NUL at its end.
static char peek(const godot_cursor *cursor)
{
    return (char)(cursor->at < cursor->end ? cursor->file->text[cursor->at] : '\0');
}

static span place_from(const godot_cursor *cursor, uint32_t start)
{
    return (span){cursor->file, start, cursor->at};
}

static span character_at(const godot_cursor *cursor, uint32_t offset)
{
    return (span){cursor->file, offset, offset < cursor->end ? offset + 1 : offset};
}

// Moves to the first of `stops`, a NUL, or the cursor's end.
static void skip_until(godot_cursor *cursor, const char *stops)
{
    size_t length = cursor->at < cursor->end ? strcspn(cursor->file->text + cursor->at, stops) : 0;
    cursor->at = length < cursor->end - cursor->at ? cursor->at + (uint32_t)length : cursor->end;
}

static void skip_space_and_comments(godot_cursor *cursor)
{
    for (char next; (next = peek(cursor)) == ' ' || next == '\t' || next == '\n' || next == ';';) {
        if (next == ';')
            skip_until(cursor, "\n");
        else
            cursor->at++;
    }
}

static bool has_more(godot_cursor *cursor)
{
    skip_space_and_comments(cursor);
    return cursor->at < cursor->end && !art_failed(cursor->reader);
}

static bool skip_string(godot_cursor *cursor)
{
    uint32_t start = cursor->at++;
    for (skip_until(cursor, "\"\\"); peek(cursor) == '\\' && cursor->at + 1 < cursor->end;
         skip_until(cursor, "\"\\"))
        cursor->at += 2;
    if (peek(cursor) != '"')
        return art_fault(cursor->reader, character_at(cursor, start), "this string is never closed");
    cursor->at++;
    return true;
}

// Moves from an opening bracket to just past its closer.
static bool skip_brackets(godot_cursor *cursor)
{
    const char *text = cursor->file->text;
    uint32_t open[ART_NESTING_LIMIT] = {cursor->at++};
    for (size_t depth = 1; depth > 0;) {
        skip_until(cursor, "()[]{}\";");
        char next = peek(cursor);
        char opener = text[open[depth - 1]];
        if (next == ';') {
            skip_space_and_comments(cursor);
        } else if (next == '"') {
            if (!skip_string(cursor))
                return false;
        } else if (next && strchr(OPENERS, next)) {
            if (depth == ART_NESTING_LIMIT)
                return art_past_limit(cursor->reader, character_at(cursor, cursor->at), "levels of nesting",
                                      ART_NESTING_LIMIT);
            open[depth++] = cursor->at++;
        } else if (next == CLOSERS[strchr(OPENERS, opener) - OPENERS]) {
            cursor->at++;
            depth--;
        } else {
            return art_fault(cursor->reader, character_at(cursor, open[depth - 1]),
                             "this '%c' is never closed", opener);
        }
    }
    return true;
}

// Outside quotes, such a character would make a key or a type into one that is passed over.
static bool check_lookalikes(const godot_cursor *cursor, uint32_t start)
{
    const char *text = cursor->file->text;
    for (uint32_t at = start; at < cursor->at; at++) {
        const char *advice = (unsigned char)text[at] < 0x80 ? NULL : art_advice_on_lookalike(text + at);
        if (advice)
            return art_fault(cursor->reader, (span){cursor->file, at, at}, "%s", advice);
    }
    return true;
}

// Moves past a word, such as a number or the `Vector2` of a call, and past the `[int]` of `Array[int](...)`.
static bool skip_word(godot_cursor *cursor)
{
    uint32_t start = cursor->at;
    skip_until(cursor, "()[]{}\";,:= \t\n");
    return check_lookalikes(cursor, start) && (peek(cursor) != '[' || skip_brackets(cursor));
}

static bool read_value(godot_cursor *cursor, span *value)
{
    skip_space_and_comments(cursor);
    uint32_t start = cursor->at;
    bool bracketed = peek(cursor) == '[' || peek(cursor) == '{';
    if (bracketed ? !skip_brackets(cursor) : !skip_word(cursor))
        return false;
    // The word may be the & of &"name", or nothing at all before a plain string.
    if (!bracketed && peek(cursor) == '"' && !skip_string(cursor))
        return false;
    if (cursor->at == start)
        return art_fault(cursor->reader, character_at(cursor, start), "expected a value");
    if (!bracketed && peek(cursor) == '(' && !skip_brackets(cursor))
        return false;
    *value = place_from(cursor, start);
    return true;
}

// Moves past `mark`, which must come next.
static bool expect(godot_cursor *cursor, char mark)
{
    if (peek(cursor) != mark)
        return art_fault(cursor->reader, character_at(cursor, cursor->at), "expected '%c'", mark);
    cursor->at++;
    return true;
}

bool godot_next_section(godot_cursor *file, span *kind, godot_cursor *attributes)
{
    if (!has_more(file))
        return false;
    uint32_t start = file->at + 1;
    if (!skip_brackets(file))
        return false;
    *attributes = (godot_cursor){file->reader, file->file, start, file->at - 1};
    skip_until(attributes, " \t\n]");
    *kind = place_from(attributes, start);
    return check_lookalikes(attributes, start);
}

bool godot_next_property(godot_cursor *cursor, span *key, span *value)
{
    if (!has_more(cursor) || peek(cursor) == '[')
        return false;
    uint32_t start = cursor->at;
    if (peek(cursor) == '"' && !skip_string(cursor))
        return false;
    uint32_t unquoted = cursor->at;
    skip_until(cursor, "=\n");
    if (!check_lookalikes(cursor, unquoted))
        return false;
    *key = place_from(cursor, start);
    while (key->end > start && strchr(" \t", key->source->text[key->end - 1]))
        key->end--;
    if (peek(cursor) != '=')
        return art_fault(cursor->reader, *key, "expected 'key = value' or a section");
    cursor->at++;
    return read_value(cursor, value);
}

// A cursor on what is inside the value's last brackets, if they are of this kind: the `(...)` of a call too.
static bool enter_brackets(art_reader *reader, span value, char open, godot_cursor *contents)
{
    *contents = (godot_cursor){reader, value.source, value.start, value.end};
    if (!value.source || (open == '(' && !skip_word(contents)) || peek(contents) != open)
        return false;
    contents->at++;
    contents->end--;
    return true;
}

bool godot_enter(art_reader *reader, span value, char open, godot_cursor *contents)
{
    bool typed = godot_starts_with(value, "Array[") || godot_starts_with(value, "Dictionary[");
    if (typed && !(enter_brackets(reader, value, '(', contents) && godot_next_item(contents, &value)))
        return false;
    return enter_brackets(reader, value, open, contents);
}

bool godot_next_item(godot_cursor *array, span *item)
{
    return has_more(array) && read_value(array, item) && (!has_more(array) || expect(array, ','));
}

bool godot_next_entry(godot_cursor *dictionary, span *key, span *value)
{
    if (!has_more(dictionary) || !read_value(dictionary, key))
        return false;
    skip_space_and_comments(dictionary);
    return expect(dictionary, ':') && read_value(dictionary, value) &&
           (!has_more(dictionary) || expect(dictionary, ','));
}

span godot_look_up(godot_cursor dictionary, const char *key)
{
    span found = {0};
    for (span written, value; godot_next_entry(&dictionary, &written, &value);) {
        if (godot_is(written, key))
            found = value;
    }
    return found;
}

span godot_unquoted(span value)
{
    if (!value.source)
        return value;
    const char *text = value.source->text;
    uint32_t quote = value.start + (text[value.start] == '&' || text[value.start] == '@');
    bool quoted = quote + 1 < value.end && text[quote] == '"' && text[value.end - 1] == '"';
    return quoted ? (span){value.source, quote + 1, value.end - 1} : value;
}

bool godot_starts_with(span value, const char *word)
{
    value = godot_unquoted(value);
    return value.source && value.end - value.start >= strlen(word) &&
           memcmp(value.source->text + value.start, word, strlen(word)) == 0;
}

bool godot_is(span value, const char *word)
{
    span bare = godot_unquoted(value);
    return bare.end - bare.start == strlen(word) && godot_starts_with(value, word);
}

// Reads the `\uXXXX` or `\UXXXXXX` at `text`. Returns how many bytes it takes, or 0 if it is not one.
static size_t read_code_escape(const char *text, uint32_t *code)
{
    enum { SHORT_DIGITS = 4, LONG_DIGITS = 6 };
    size_t count = text[0] != '\\' ? 0 : text[1] == 'u' ? SHORT_DIGITS : text[1] == 'U' ? LONG_DIGITS : 0;
    char digits[LONG_DIGITS + 1] = "";
    if (count == 0 || strspn(strncpy(digits, text + 2, count), "0123456789abcdefABCDEF") < count)
        return 0;
    *code = (uint32_t)strtoul(digits, NULL, 16);
    return count + 2;
}

// Adds what the escape at `text` stands for, and returns how many bytes it takes.
static size_t add_escape(buffer *out, const char *text)
{
    static const char letters[] = "btnfr", meanings[] = "\b\t\n\f\r";
    uint32_t code, low;
    size_t length = read_code_escape(text, &code);
    if (length == 0) {
        const char *letter = strchr(letters, text[1]);
        buffer_add_bytes(out, letter ? &meanings[letter - letters] : &text[1], 1);
        return 2;
    }
    size_t low_length = (code & ~0x3ffU) == 0xd800 ? read_code_escape(text + length, &low) : 0;
    if (low_length && (low & ~0x3ffU) == 0xdc00) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        length += low_length;
    }
    bool valid = code > 0 && code <= 0x10ffff && (code & ~0x7ffU) != 0xd800;
    char bytes[UTF8_LONGEST];
    buffer_add_bytes(out, bytes, utf8_write(valid ? code : REPLACEMENT_CHARACTER, bytes));
    return length;
}

const char *godot_text(art_reader *reader, arena *memory, span value)
{
    span bare = godot_unquoted(value);
    const char *text = value.source->text;
    if (bare.end - bare.start > ART_STRING_LIMIT) {
        art_past_limit(reader, value, "bytes in one name", ART_STRING_LIMIT);
        return NULL;
    }
    bool is_quoted = bare.start != value.start;
    buffer out = {.memory = memory};
    for (uint32_t at = bare.start; at < bare.end;) {
        if (is_quoted && text[at] == '\\' && at + 1 < bare.end)
            at += (uint32_t)add_escape(&out, text + at);
        else
            buffer_add_char(&out, text[at++]);
    }
    return !memory->failed && art_count_name(reader, value, buffer_text(&out)) ? buffer_text(&out) : NULL;
}

bool godot_enter_call(art_reader *reader, span value, godot_cursor *arguments)
{
    return enter_brackets(reader, value, '(', arguments);
}

bool godot_resource_id(art_reader *reader, span value, span *id, bool *is_external)
{
    godot_cursor arguments;
    *is_external = godot_starts_with(value, "ExtResource(");
    return (*is_external || godot_starts_with(value, "SubResource(")) &&
           godot_enter_call(reader, value, &arguments) && godot_next_item(&arguments, id);
}
