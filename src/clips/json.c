// Outlines a JSON file before Jansson parses it: that bounds what Jansson may take, and gives each value a
// place.
#include "clips/json.h"

#include "base/number.h"
#include "clips/json_text.h"

#include <math.h>
#include <string.h>

// The outline need only be right for valid JSON, since Jansson refuses the rest.
typedef struct outliner {
    art_json_document *document;
    uint32_t open[ART_NESTING_LIMIT]; // the entries of the containers that are not closed yet
    size_t depth;
    uint32_t key;
    bool expects_key;
} outliner;

static uint32_t token_end(const source *file, uint32_t start)
{
    if (file->text[start] == '"')
        return (uint32_t)(json_text_string_end(file->text + start, file->text + file->length) - file->text);
    size_t length = strcspn(file->text + start, "{}[],:\" \t\n");
    return start + (length ? (uint32_t)length : 1);
}

static bool outline_value(outliner *outline, span token)
{
    art_json_document *document = outline->document;
    uint32_t index = (uint32_t)document->entries.count;
    if (index == ART_VALUE_LIMIT)
        return art_past_limit(document->reader, token, "values", ART_VALUE_LIMIT);
    char first = token.source->text[token.start];
    if (first == '{' || first == '[') {
        if (outline->depth == ART_NESTING_LIMIT)
            return art_past_limit(document->reader, token, "levels of nesting", ART_NESTING_LIMIT);
        outline->open[outline->depth++] = index;
    }
    outline->expects_key = first == '{';
    return ARRAY_APPEND(document->reader->scratch, &document->entries,
                        (art_json_entry){outline->key, token.start, index + 1});
}

static bool outline_token(outliner *outline, span token)
{
    const char *text = token.source->text;
    art_json_document *document = outline->document;
    art_json_entry *container =
        outline->depth ? &document->entries.items[outline->open[outline->depth - 1]] : NULL;
    char first = text[token.start];
    if (container && (first == '}' || first == ']')) {
        container->after = (uint32_t)document->entries.count;
        outline->depth--;
    } else if (container && first == ',') {
        outline->expects_key = text[container->start] == '{';
    } else if (outline->expects_key) {
        outline->key = token.start;
        outline->expects_key = false;
    } else if (first != ':') {
        return outline_value(outline, token);
    }
    return true;
}

static bool outline_document(art_json_document *document)
{
    const source *file = document->reader->file;
    outliner outline = {.document = document};
    for (uint32_t at = 0; (at += (uint32_t)strspn(file->text + at, " \t\n")) < file->length;) {
        span token = {file, at, token_end(file, at)};
        if (file->text[at] != '"' && token.end - at > ART_STRING_LIMIT)
            return art_past_limit(document->reader, token, "bytes in one number or word", ART_STRING_LIMIT);
        if (!outline_token(&outline, token))
            return false;
        at = token.end;
    }
    return true;
}

static const char *help_for(span place, const json_error_t *error)
{
    const char *text = place.source->text + place.start;
    if (json_error_code(error) == json_error_premature_end_of_input)
        return "the file seems to be cut short";
    const char *before = text;
    while (before > place.source->text && (before == text || strchr(" \t\n", *before)))
        before--;
    if ((*text == '}' || *text == ']') && *before == ',')
        return "JSON allows no comma after the last item";
    if (strncmp(error->text, "string or '}' expected", strlen("string or '}' expected")) == 0 &&
        *text >= 'a' && *text <= 'z')
        return "a key goes in double quotes; in Spine, export with the format JSON, not Minimal or "
               "JavaScript";
    if (*text == '/')
        return "JSON has no comments";
    return art_advice_on_lookalike(text);
}

// Parses the value at `start`. Returns NULL after reporting a fault, or when memory has run out.
static json_t *load(art_reader *reader, uint32_t start, size_t flags)
{
    const source *file = reader->file;
    json_text_fault fault;
    json_t *value = json_text_load(file->text + start, file->length - start, ART_STRING_LIMIT,
                                   flags | JSON_DECODE_INT_AS_REAL, &fault);
    reader->scratch->failed |= fault.ran_out;
    if (value || fault.ran_out)
        return value;
    span place = {file, start + (uint32_t)fault.offset, start + (uint32_t)fault.offset};
    art_fault_with_help(reader, place, help_for(place, &fault.error), "invalid JSON: %s", fault.error.text);
    return NULL;
}

// Hands `value` over to `array`. On any failure it is released, and the result is NULL.
static json_t *keep(art_reader *reader, json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return value;
    reader->scratch->failed |= !reader->faulty;
    return NULL;
}

art_json art_json_parse(art_reader *reader, art_json_document *document)
{
    *document = (art_json_document){.reader = reader};
    art_json root = {.document = document};
    if (!outline_document(document))
        return root;
    document->owned = json_array();
    root.value = keep(reader, document->owned, load(reader, 0, 0));
    if (!root.value)
        art_json_free(document);
    return root;
}

void art_json_free(art_json_document *document)
{
    json_decref(document->owned);
    document->owned = NULL;
}

static const art_json_entry *entry_of(art_json json)
{
    return &json.document->entries.items[json.entry];
}

span art_json_place(art_json json)
{
    const source *file = json.document->reader->file;
    return (span){file, entry_of(json)->start, token_end(file, entry_of(json)->start)};
}

// Takes a string as a name, which must be whole and free of NULs.
static const char *name_from(art_reader *reader, span place, const json_t *string)
{
    if (place.end - place.start > ART_STRING_LIMIT)
        art_past_limit(reader, place, "bytes in one name", ART_STRING_LIMIT);
    else if (strlen(json_string_value(string)) < json_string_length(string))
        art_fault(reader, place, "a name cannot hold a NUL character");
    else
        return json_string_value(string);
    return NULL;
}

static json_t *load_again(art_reader *reader, uint32_t start)
{
    return load(reader, start, JSON_DISABLE_EOF_CHECK);
}

const char *art_json_key(art_json member)
{
    art_reader *reader = member.document->reader;
    uint32_t start = entry_of(member)->key;
    json_t *key = load_again(reader, start);
    const char *name =
        key ? name_from(reader, (span){reader->file, start, token_end(reader->file, start)}, key) : NULL;
    name = name ? arena_string(reader->scratch, name) : NULL;
    json_decref(key);
    return name;
}

static bool has_key(art_reader *reader, const art_json_entry *entry, const char *key)
{
    const char *written = reader->file->text + entry->key + 1;
    size_t length = strcspn(written, "\"\\");
    if (written[length] == '"')
        return length == strlen(key) && memcmp(written, key, length) == 0;
    json_t *unescaped = load_again(reader, entry->key);
    bool same = unescaped && strcmp(json_string_value(unescaped), key) == 0;
    json_decref(unescaped);
    return same;
}

art_json art_json_member(art_json object, const char *key)
{
    art_json member = {.document = object.document, .entry = object.entry, .key = key};
    json_t *value = json_object_get(object.value, key);
    if (!value || json_is_null(value))
        return member;
    // Of repeated keys, Jansson keeps the last.
    const art_json_entry *entries = object.document->entries.items;
    for (uint32_t i = object.entry + 1; i < entry_of(object)->after; i = entries[i].after) {
        if (has_key(object.document->reader, &entries[i], key))
            member.entry = i;
    }
    member.value = art_failed(object.document->reader) ? NULL : value;
    return member;
}

art_json art_json_members(art_json object)
{
    art_reader *reader = object.document->reader;
    const art_json_entry *entries = object.document->entries.items;
    size_t written = 0;
    for (uint32_t i = object.entry + 1; i < entry_of(object)->after; i = entries[i].after)
        written++;
    // Jansson has dropped the members whose keys repeat, so then each is parsed on its own.
    if (written != json_object_size(object.value))
        json_object_clear(object.value);

    json_t *array = keep(reader, object.document->owned, json_array());
    void *member = json_object_iter(object.value);
    for (uint32_t i = object.entry + 1; i < entry_of(object)->after && !art_failed(reader);
         i = entries[i].after) {
        keep(reader, array,
             member ? json_incref(json_object_iter_value(member)) : load_again(reader, entries[i].start));
        member = json_object_iter_next(object.value, member);
    }
    object.value = array;
    return object;
}

static art_json item_at(art_json_document *document, json_t *array, size_t index, uint32_t entry)
{
    json_t *value = art_failed(document->reader) ? NULL : json_array_get(array, index);
    return (art_json){
        .document = document, .value = value, .entry = entry, .array = array, .position = index};
}

art_json art_json_first(art_json array)
{
    return item_at(array.document, array.value, 0, array.entry + (json_array_size(array.value) > 0));
}

art_json art_json_next(art_json item)
{
    return item_at(item.document, item.array, item.position + 1, entry_of(item)->after);
}

bool art_json_expect(art_json json, json_type type)
{
    static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_REAL] = "a number"};
    art_reader *reader = json.document->reader;
    if (art_failed(reader))
        return false;
    if (json.value && json_typeof(json.value) == type)
        return true;
    if (!json.key)
        return art_fault(reader, art_json_place(json), "expected %s", kinds[type]);
    if (!json.value)
        return art_fault(reader, art_json_place(json), "'%s' is missing here", json.key);
    return art_fault(reader, art_json_place(json), "'%s' must be %s", json.key, kinds[type]);
}

bool art_json_number(art_json json, double *number)
{
    *number = json_real_value(json.value);
    return art_json_expect(json, JSON_REAL);
}

bool art_json_index(art_json json, size_t count, const char *what, uint32_t *index)
{
    double number;
    if (!art_json_number(json, &number))
        return false;
    if (number < 0 || number >= (double)count || number != floor(number))
        return art_fault(json.document->reader, art_json_place(json),
                         "'%s' is %s, which is outside the file's %zu %s, counted from 0", json.key,
                         number_general(number).text, count, what);
    *index = (uint32_t)number;
    return true;
}

const char *art_json_text(art_json json)
{
    if (!art_json_expect(json, JSON_STRING))
        return NULL;
    return name_from(json.document->reader, art_json_place(json), json.value);
}

art_json art_json_optional_array(art_json object, const char *key)
{
    art_json member = art_json_member(object, key);
    if (member.value && !art_json_expect(member, JSON_ARRAY))
        member.value = NULL;
    return member;
}
