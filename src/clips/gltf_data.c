// Follows an accessor through its buffer view to the bytes, and checks each range on the way.
#include "clips/gltf_data.h"

#include "base/utf8.h"
#include "clips/formats.h"

#include <math.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

bool gltf_open_data(art_json root, gltf_data *data)
{
    *data =
        (gltf_data){root.reader, art_json_items_of(root, "accessors"), art_json_items_of(root, "bufferViews"),
                    .buffers = art_json_items_of(root, "buffers")};
    data->loaded = ARENA_ARRAY(root.reader->scratch, file_contents, data->buffers.count);
    return !art_failed(root.reader);
}

bool gltf_spend(gltf_data *data, span place, size_t amount)
{
    if (amount > GLTF_WORK_LIMIT - data->work)
        return art_past_limit(data->reader, place, "steps of work for root motion", GLTF_WORK_LIMIT);
    data->work += amount;
    return true;
}

// Looking in an object takes time for each of its members, and many clips may look in the same one.
static art_json member_of(gltf_data *data, art_json object, const char *key)
{
    gltf_spend(data, (span){data->reader->file, object.offset, object.offset},
               json_object_size(object.value) / 16);
    return art_json_member(object, key);
}

// A count of bytes or elements. Without `is_required`, it is 0 if it is missing.
static size_t size_in(gltf_data *data, art_json object, const char *key, bool is_required)
{
    art_json json = member_of(data, object, key);
    double number = 0;
    if ((json.value || is_required) && art_json_number(json, &number) &&
        (number < 0 || number > ART_SIZE_LIMIT || number != floor(number)))
        art_fault(data->reader, art_json_place(json), "'%s' must be a whole number from 0 to %d", key,
                  ART_SIZE_LIMIT);
    return art_failed(data->reader) ? 0 : (size_t)number;
}

// Works on the file's own text, since a long string is not kept as a JSON value.
static void decode_data_uri(art_reader *reader, span uri, file_contents *contents)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *start = uri.source->text + uri.start, *end = uri.source->text + uri.end - 1;
    const char *at = memchr(start, ',', (size_t)(end - start));
    if (!at || at - start < (ptrdiff_t)strlen(";base64") ||
        !ascii_starts_alike(at - strlen(";base64"), ";base64")) {
        art_fault(reader, (span){uri.source, uri.start, uri.start}, "this data URI is not in base64");
        return;
    }
    char *bytes = arena_allocate(reader->scratch, (size_t)(end - at) / 4 * 3 + 2);
    *contents = (file_contents){bytes, 0};
    for (uint32_t bits = 0, count = 0; bytes && ++at < end && *at != '=';) {
        // Some writers of JSON escape `/`, and others `+` and `=`.
        bool is_plus = ascii_starts_alike(at, "\\u002b");
        if (ascii_starts_alike(at, "\\u003d"))
            break;
        at += is_plus ? strlen("u002b") : at[0] == '\\' && at[1] == '/';
        const char *digit = strchr(digits, is_plus ? '+' : *at);
        uint32_t offset = (uint32_t)(at - uri.source->text);
        if (!digit) {
            art_fault(reader, (span){uri.source, offset, offset}, "this is not a digit of base64");
            return;
        }
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((count += 6) >= 8)
            bytes[contents->size++] = (char)(bits >> (count -= 8));
    }
}

static void read_buffer_file(art_reader *reader, art_json uri, file_contents *contents)
{
    const char *text = art_json_text(uri);
    if (text && strstr(text, "://"))
        art_fault(reader, art_json_place(uri),
                  "a buffer must be embedded, or be a file with a relative path");
    if (!text || art_failed(reader))
        return;
    buffer name = {.memory = reader->scratch};
    buffer_add_unescaped(&name, text);
    const char *path =
        file_locate(reader->request->files, reader->scratch, reader->request->path, buffer_text(&name));
    int error = art_read_named(reader, art_json_place(uri), path, reader->scratch, contents);
    if (error && !art_failed(reader))
        art_fault(reader, art_json_place(uri), "cannot read the buffer '%s', which root motion needs: %s",
                  path, file_error_text(error));
}

// Returns NULL after a failure.
static const file_contents *load_buffer(gltf_data *data, art_json index)
{
    art_reader *reader = data->reader;
    uint32_t number;
    if (!art_json_index(index, data->buffers.count, "buffers", &number))
        return NULL;
    file_contents *contents = &data->loaded[number];
    if (contents->bytes)
        return contents;
    art_json uri = art_json_member(data->buffers.items[number], "uri");
    span place = art_json_place(uri);
    if (json_is_string(uri.value) && ascii_starts_alike(place.source->text + place.start, "\"data:"))
        decode_data_uri(reader, place, contents);
    else if (uri.value)
        read_buffer_file(reader, uri, contents);
    else if (number != 0 || !reader->is_glb)
        art_fault(reader, place, "'uri' is missing here");
    else if (!art_glb_buffer(reader->request->bytes, reader->request->size, contents))
        art_fault(reader, place, "this GLB is cut short, or has no binary chunk");
    return art_failed(reader) ? NULL : contents;
}

// Numbers in a buffer view.
typedef struct column {
    size_t type, width, count;
    bool is_normalized;
    const char *bytes;
    size_t stride;
} column;

static size_t size_of_type(size_t type)
{
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

// Finds the bytes for an object that has a `bufferView` and a `byteOffset`.
static bool find_column(gltf_data *data, art_json user, column *into)
{
    art_reader *reader = data->reader;
    uint32_t index;
    if (!art_json_index(member_of(data, user, "bufferView"), data->views.count, "buffer views", &index))
        return false;
    art_json view = data->views.items[index], extensions = member_of(data, view, "extensions");
    if (member_of(data, extensions, "EXT_meshopt_compression").value ||
        member_of(data, extensions, "KHR_meshopt_compression").value)
        return art_fault_with_help(reader, art_json_place(view), "export the model without it",
                                   "root motion cannot be read from data with meshopt compression");
    size_t size = size_of_type(into->type) * into->width, offset = size_in(data, user, "byteOffset", false);
    size_t start = size_in(data, view, "byteOffset", false), length = size_in(data, view, "byteLength", true);
    size_t stride = size_in(data, view, "byteStride", false);
    const file_contents *bytes = load_buffer(data, member_of(data, view, "buffer"));
    if (!bytes)
        return false;
    if (!size)
        return art_fault(reader, art_json_place(user), "no 'componentType' is numbered %zu", into->type);
    if (start + length > bytes->size)
        return art_fault_with_help(reader, art_json_place(view), "the buffer seems to be cut short",
                                   "this view ends at byte %zu, but its buffer has %zu", start + length,
                                   bytes->size);
    into->stride = stride ? stride : size;
    if (!into->count || offset + (uint64_t)into->stride * (into->count - 1) + size > length)
        return art_fault(reader, art_json_place(user), "these %zu elements do not fit their buffer view",
                         into->count);
    into->bytes = bytes->bytes + start + offset;
    return true;
}

static double number_at(const column *from, size_t element, size_t component)
{
    size_t size = size_of_type(from->type);
    uint32_t bits = art_little_endian(from->bytes + element * from->stride + component * size, size);
    if (from->type == FLOAT) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    bool is_signed = from->type == BYTE || from->type == SHORT;
    double largest = ldexp(1, (int)size * 8 - is_signed) - 1;
    double number = bits > largest ? bits - 2 * (largest + 1) : bits;
    return from->is_normalized ? fmax(number / largest, -1) : number;
}

static void copy_element(const column *from, size_t element, double *into)
{
    for (size_t i = 0; i < from->width; i++)
        into[i] = number_at(from, element, i);
}

// A sparse accessor replaces some of its elements.
static bool apply_sparse(gltf_data *data, art_json sparse, column values, const gltf_numbers *numbers)
{
    art_json listed = member_of(data, sparse, "indices");
    values.count = size_in(data, sparse, "count", true);
    column indices = {size_in(data, listed, "componentType", true), 1, .count = values.count};
    if (!gltf_spend(data, art_json_place(sparse), values.count * values.width) ||
        !find_column(data, listed, &indices) ||
        !find_column(data, member_of(data, sparse, "values"), &values))
        return false;
    for (size_t i = 0; i < values.count; i++) {
        double index = number_at(&indices, i, 0);
        if (!(index >= 0 && index < (double)numbers->count))
            return art_fault(data->reader, art_json_place(listed),
                             "one of these indices is outside its accessor");
        copy_element(&values, i, numbers->items + (size_t)index * values.width);
    }
    return true;
}

bool gltf_read_accessor(gltf_data *data, art_json index, size_t width, arena *memory, gltf_numbers *numbers)
{
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    art_reader *reader = data->reader;
    uint32_t number;
    if (!art_json_index(index, data->accessors.count, "accessors", &number))
        return false;
    art_json accessor = data->accessors.items[number], sparse = member_of(data, accessor, "sparse");
    column values = {size_in(data, accessor, "componentType", true), width,
                     size_in(data, accessor, "count", true),
                     .is_normalized = json_is_true(member_of(data, accessor, "normalized").value)};
    const char *type = art_json_text(member_of(data, accessor, "type"));
    if (!type)
        return false;
    span place = art_json_place(accessor);
    if (strcmp(type, types[width]) != 0 || !values.count)
        return art_fault(reader, place, "an animation needs accessor %u to hold elements of the type %s",
                         (unsigned)number, types[width]);
    bool has_view = member_of(data, accessor, "bufferView").value != NULL;
    if ((has_view && !find_column(data, accessor, &values)) || !gltf_spend(data, place, values.count * width))
        return false;
    *numbers = (gltf_numbers){ARENA_ARRAY(memory, double, values.count *width), values.count};
    for (size_t i = 0; has_view && numbers->items && i < values.count; i++)
        copy_element(&values, i, numbers->items + i * width);
    if (!numbers->items || (sparse.value && !apply_sparse(data, sparse, values, numbers)))
        return false;
    for (size_t i = 0; i < values.count * width; i++) {
        if (!isfinite(numbers->items[i]))
            return art_fault(reader, place, "accessor %u holds something that is not a number",
                             (unsigned)number);
    }
    return true;
}
