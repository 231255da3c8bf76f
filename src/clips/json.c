// Goes through Jansson's values, keeps track of where each is written, and reports those that are wrong.
#include "clips/json.h"

#include "base/number.h"
#include "clips/json_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static uint32_t skip_space(const source *file, uint32_t offset)
{
    return offset + (uint32_t)strspn(file->text + offset, " \t\n");
}

art_json art_json_parse(art_reader *reader)
{
    const source *file = reader->file;
    json_text_fault fault;
    art_json root = {reader, json_text_load(file->text, file->length, true, &fault),
                     .offset = skip_space(file, 0)};
    span place = {file, (uint32_t)fault.offset, (uint32_t)fault.offset};
    reader->scratch->failed |= fault.ran_out;
    if (root.value || fault.ran_out)
        return root;
    if (fault.excess) {
        art_past_limit(reader, place, fault.excess, fault.limit);
        return root;
    }
    // Jansson quotes the token as it saw it, so with any prefix. The place shows it instead.
    const char *text = fault.error.text, *token = strstr(text, " near '\"");
    art_fault_with_help(reader, place, help_for(place, &fault.error), "invalid JSON: %.*s",
                        (int)(token ? (size_t)(token - text) : strlen(text)), text);
    return root;
}

span art_json_place(art_json json)
{
    const source *file = json.reader->file;
    const char *start = file->text + json.offset;
    size_t length = *start == '"'                    ? (size_t)(json_text_string_end(start) - start)
                    : *start == '{' || *start == '[' ? 1
                                                     : strcspn(start, "}], \t\n");
    return (span){file, json.offset, json.offset + (uint32_t)length};
}

static art_json member_at(art_json item, void *member)
{
    item.member = member;
    item.value = art_failed(item.reader) ? NULL : json_object_iter_value(member);
    if (item.value) {
        char prefix[JSON_TEXT_PREFIX_SIZE + 1] = "";
        memcpy(prefix, json_object_iter_key(member), JSON_TEXT_PREFIX_SIZE);
        item.offset = (uint32_t)strtoul(prefix, NULL, 16);
        item.key = json_object_iter_key(member) + JSON_TEXT_PREFIX_SIZE;
    }
    return item;
}

art_json art_json_member(art_json object, const char *key)
{
    void *found = NULL;
    for (void *each = json_object_iter(object.value); each;
         each = json_object_iter_next(object.value, each)) {
        if (strcmp(json_object_iter_key(each) + JSON_TEXT_PREFIX_SIZE, key) == 0)
            found = each;
    }
    art_json missing = {object.reader, .offset = object.offset, .key = key};
    return member_at(missing, json_is_null(json_object_iter_value(found)) ? NULL : found);
}

art_json art_json_first(art_json container)
{
    art_json item = {container.reader, .offset = container.offset, .container = container.value};
    if (!json_array_size(container.value) || art_failed(container.reader))
        return member_at(item, json_object_iter(container.value));
    item.value = json_array_get(container.value, 0);
    item.offset = skip_space(item.reader->file, item.offset + 1);
    return item;
}

// The offset of the item of an array that follows the one at `offset`. Jansson has found the text valid.
static uint32_t offset_of_next(const source *file, uint32_t offset)
{
    const char *at = file->text + offset;
    for (int depth = 0; *(at += strcspn(at, depth ? "{}[]\"" : "{[\",")) != ',';) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? json_text_string_end(at) : at + 1;
    }
    return skip_space(file, (uint32_t)(at - file->text) + 1);
}

art_json art_json_next(art_json item)
{
    item.position++;
    if (item.member)
        return member_at(item, json_object_iter_next(item.container, item.member));
    item.value = art_failed(item.reader) ? NULL : json_array_get(item.container, item.position);
    if (item.value)
        item.offset = offset_of_next(item.reader->file, item.offset);
    return item;
}

bool art_json_expect(art_json json, json_type type)
{
    static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_REAL] = "a number"};
    art_reader *reader = json.reader;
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
        return art_fault(json.reader, art_json_place(json),
                         "%s%s%s is %s, which is outside the file's %zu %s, counted from 0",
                         json.key ? "'" : "", json.key ? json.key : "this", json.key ? "'" : "",
                         number_general(number).text, count, what);
    *index = (uint32_t)number;
    return true;
}

const char *art_json_text(art_json json)
{
    if (!art_json_expect(json, JSON_STRING))
        return NULL;
    span place = art_json_place(json);
    if (place.end - place.start > ART_STRING_LIMIT)
        art_past_limit(json.reader, place, "bytes in one name", ART_STRING_LIMIT);
    else if (strlen(json_string_value(json.value)) < json_string_length(json.value))
        art_fault(json.reader, place, "a name cannot hold a NUL character");
    else
        return json_string_value(json.value);
    return NULL;
}

art_json art_json_optional_array(art_json object, const char *key)
{
    art_json member = art_json_member(object, key);
    if (member.value && !art_json_expect(member, JSON_ARRAY))
        member.value = NULL;
    return member;
}

art_json_items art_json_items_of(art_json object, const char *key)
{
    art_json_items all = {0};
    art_json array = art_json_optional_array(object, key);
    for (art_json item = art_json_first(array); item.value; item = art_json_next(item))
        ARRAY_APPEND(object.reader->scratch, &all, item);
    return all;
}
