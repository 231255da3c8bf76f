// Reads the animations of glTF 2.0, as JSON or wrapped in a GLB.
#include "clips/formats.h"
#include "clips/root_motion.h"

#include <math.h>
#include <string.h>

// A GLB opens with five little-endian words: magic, version, total size, then its first chunk's size and
// type.
enum {
    GLB_VERSION_AT = 4,
    GLB_CHUNK_SIZE_AT = 12,
    GLB_CHUNK_TYPE_AT = 16,
    GLB_CHUNK_AT = 20,
    GLB_VERSION = 2
};

// Only those that samplers use must have a `max`, so each is read when it is first used.
typedef struct accessor {
    art_json json;
    bool read;
    int64_t last_time;
} accessor;

typedef struct accessors {
    accessor *items;
    size_t count;
} accessors;

static uint32_t word_at(const char *bytes, size_t offset)
{
    return art_little_endian(bytes + offset, 4);
}

bool art_is_glb(const char *bytes, size_t size)
{
    return size >= GLB_VERSION_AT && memcmp(bytes, "glTF", GLB_VERSION_AT) == 0;
}

const char *art_unwrap_glb(const char **bytes, size_t *size)
{
    if (*size < GLB_CHUNK_AT)
        return "this GLB is cut short in its header";
    if (word_at(*bytes, GLB_VERSION_AT) != GLB_VERSION)
        return "this GLB is not of version 2; export it as glTF 2.0";
    if (memcmp(*bytes + GLB_CHUNK_TYPE_AT, "JSON", GLB_CHUNK_AT - GLB_CHUNK_TYPE_AT) != 0)
        return "the first chunk of this GLB is not JSON";
    if (word_at(*bytes, GLB_CHUNK_SIZE_AT) > *size - GLB_CHUNK_AT)
        return "this GLB is cut short in its JSON chunk";
    *size = word_at(*bytes, GLB_CHUNK_SIZE_AT);
    *bytes += GLB_CHUNK_AT;
    // The padding should be spaces, but some exporters use zeros.
    while (*size > 0 && (*bytes)[*size - 1] == '\0')
        --*size;
    return NULL;
}

bool art_glb_buffer(const char *bytes, size_t size, file_contents *chunk)
{
    enum { HEADER_SIZE = GLB_CHUNK_AT - GLB_CHUNK_SIZE_AT };
    size_t start = GLB_CHUNK_AT + (size_t)word_at(bytes, GLB_CHUNK_SIZE_AT);
    if (size - start < HEADER_SIZE || memcmp(bytes + start + HEADER_SIZE / 2, "BIN", sizeof "BIN") != 0 ||
        word_at(bytes, start) > size - start - HEADER_SIZE)
        return false;
    *chunk = (file_contents){bytes + start + HEADER_SIZE, word_at(bytes, start)};
    return true;
}

static bool read_last_time(art_reader *reader, accessor *input)
{
    art_json max = art_json_member(input->json, "max");
    double seconds;
    input->read = true;
    if (!max.value)
        return art_fault(reader, art_json_place(max),
                         "'max' is missing from accessor %zu, which holds the times of an animation",
                         input->json.position);
    // Values after the first are ignored, unless they may be its decimals.
    double first = json_real_value(json_array_get(max.value, 0));
    if (json_array_size(max.value) == 2 && first == floor(first))
        return art_fault(reader, art_json_place(art_json_next(art_json_first(max))),
                         "accessor %zu holds times, so its 'max' must be one number, not two",
                         input->json.position);
    return art_json_expect(max, JSON_ARRAY) && art_json_number(art_json_first(max), &seconds) &&
           art_snap_time(reader, art_json_place(max), fmax(seconds, 0), ART_FLOAT_PRECISION,
                         &input->last_time);
}

// `word` is in lower case, and `text` at least as long.
static bool matches_in_any_case(const char *text, const char *word)
{
    for (; *word; text++, word++) {
        if (*text != *word && *text != *word - 'a' + 'A')
            return false;
    }
    return true;
}

static bool starts_or_ends_with(const char *name, const char *word)
{
    return strlen(name) >= strlen(word) &&
           (matches_in_any_case(name, word) || matches_in_any_case(name + strlen(name) - strlen(word), word));
}

static void read_animation(art_reader *reader, art_json animation, const accessors *known, gltf_bone *root)
{
    if (!art_json_expect(animation, JSON_OBJECT))
        return;
    art_json written = art_json_member(animation, "name");
    const char *name = written.value ? art_json_text(written) : "";
    if (name && !*name)
        name = arena_format(reader->scratch, "animation%zu", animation.position);
    reader->origin.animation = (uint32_t)animation.position;
    art_clip *clip = art_add_clip(reader, art_json_place(written), name);
    if (!clip)
        return;
    clip->loops = starts_or_ends_with(clip->name, "loop") || starts_or_ends_with(clip->name, "cycle");

    art_json samplers = art_json_optional_array(animation, "samplers");
    for (art_json sampler = art_json_first(samplers); sampler.value; sampler = art_json_next(sampler)) {
        uint32_t index;
        if (!art_json_index(art_json_member(sampler, "input"), known->count, "accessors", &index))
            return;
        accessor *input = &known->items[index];
        if ((input->read || read_last_time(reader, input)) && input->last_time > clip->length)
            clip->length = input->last_time;
    }
    if (root && !art_failed(reader))
        root_motion_add(root, animation, clip);
}

// A GLB's header gives only the version of the container. Any 2.x can be read as 2.0.
static bool check_version(art_reader *reader, art_json root)
{
    art_json asset = art_json_member(root, "asset");
    const char *version = json_string_value(art_json_member(asset, "version").value);
    if (!version || (version[0] == '2' && (version[1] == '.' || !version[1])))
        return true;
    return art_fault(reader, art_json_place(art_json_member(asset, "version")),
                     "this glTF is not of version 2; export it as glTF 2.0");
}

void art_read_gltf(art_reader *reader, art_json root)
{
    reader->origin.format = ART_GLTF;
    if (!art_json_expect(root, JSON_OBJECT) || !check_version(reader, root))
        return;
    if (json_is_object(art_json_member(root, "accessors").value)) {
        art_fault_with_help(reader, art_json_place(art_json_member(root, "accessors")),
                            "if this is glTF 1.0, export it as glTF 2.0", "'accessors' must be an array");
        return;
    }
    art_json listed = art_json_optional_array(root, "accessors");
    accessors known = {.count = json_array_size(listed.value)};
    known.items = ARENA_ARRAY(reader->scratch, accessor, known.count);
    if (!known.items)
        return;
    for (art_json each = art_json_first(listed); each.value; each = art_json_next(each))
        known.items[each.position].json = each;
    gltf_bone bone;
    const char *bone_name = reader->request->root;
    reader->origin.root = bone_name ? arena_string(reader->memory, bone_name) : NULL;
    if (bone_name && !gltf_find_bone(root, &bone))
        return;
    art_json animations = art_json_optional_array(root, "animations");
    for (art_json animation = art_json_first(animations); animation.value;
         animation = art_json_next(animation))
        read_animation(reader, animation, &known, bone_name ? &bone : NULL);
}
