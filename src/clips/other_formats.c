// Tells formats that have no reader by their first bytes.
#include "clips/other_formats.h"

#include "base/utf8.h"

#include <string.h>

enum { HEAD_SIZE = 1024 };

static const char FBX[] = "this is an FBX file; export the animations as glTF";
static const char GODOT[] =
    "this is a binary Godot resource, such as a .res or .scn; save it as .tres or .tscn";
static const char SPINE[] = "this is a binary Spine skeleton (.skel); export it from Spine as JSON";
static const char UNITY[] =
    "this is a binary Unity asset; set Asset Serialization to Force Text, and use the .anim";

static bool has_at(const char *bytes, size_t size, size_t offset, const char *signature)
{
    return size >= offset + strlen(signature) && memcmp(bytes + offset, signature, strlen(signature)) == 0;
}

static bool has_in_head(const char *bytes, size_t size, const char *signature)
{
    for (size_t offset = 0; offset < size && offset < HEAD_SIZE; offset++) {
        if (has_at(bytes, size, offset, signature))
            return true;
    }
    return false;
}

// Whether a string starts here as Spine writes it, after its length plus one, and is a version: `4.2.22`.
static bool has_spine_version(const char *bytes, size_t size, size_t offset)
{
    enum { SHORTEST = sizeof "3.8", LONGEST = sizeof "4.2.100-beta" + 16 };
    return size > offset + SHORTEST && bytes[offset] >= SHORTEST && bytes[offset] <= LONGEST &&
           bytes[offset + 1] >= '2' && bytes[offset + 1] <= '9' && bytes[offset + 2] == '.';
}

// It opens with a hash, which is eight bytes since Spine 4 and was a string before, and then the version.
static bool is_spine_skeleton(const char *bytes, size_t size)
{
    enum { HASH_SIZE = 8 };
    return size && memchr(bytes, '\0', size) &&
           (has_spine_version(bytes, size, HASH_SIZE) ||
            has_spine_version(bytes, size, (unsigned char)*bytes));
}

const char *art_advice_on_other_format(const char *path, const char *bytes, size_t size)
{
    static const struct {
        const char *signature, *advice;
    } known[] = {
        {"\x89PNG", "this is an image; use the JSON data that was exported with it"},
        {"RSRC", GODOT},
        {"RSCC", GODOT},
        {"Kaydara FBX", FBX},
        {"; FBX", FBX},
        {"FBXHeaderExtension", FBX},
        {"fileFormatVersion:",
         "this is a Unity .meta file; use the .anim beside it, or export the model as glTF"},
        {"BLENDER", "this is a Blender file; export the animations as glTF"},
        {"version https://git-lfs", "this is a Git LFS pointer; run 'git lfs pull' to get the file itself"},
    };
    size_t start = utf8_bom_length(bytes, size);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (has_at(bytes, size, start, known[i].signature))
            return known[i].advice;
    }
    if (is_spine_skeleton(bytes, size))
        return SPINE;
    if (has_at(bytes, size, start, "<?xml") &&
        (has_in_head(bytes, size, "TexturePacker") || has_in_head(bytes, size, "<TextureAtlas") ||
         has_in_head(bytes, size, "<key>frames</key>")))
        return ART_ADVICE_ON_TEXTURE_ATLAS;
    if (has_at(bytes, size, start, "#") && has_in_head(bytes, size, "created with TexturePacker"))
        return ART_ADVICE_ON_TEXTURE_ATLAS;
    // These have no signature, so their names must tell.
    if (path_has_extension(path, ".atlas") && has_in_head(bytes, size, "\nfilter:"))
        return "this is a Spine or TexturePacker atlas, which has no timing; use the skeleton's JSON, or "
               "list the "
               "clips in a YAML manifest";
    return path_has_extension(path, ".anim") && size && !*bytes ? UNITY : NULL;
}

bool art_is_texture_atlas(art_json root)
{
    art_json frame = art_json_first(art_json_member(root, "frames"));
    const char *program = json_string_value(art_json_member(art_json_member(root, "meta"), "app").value);
    if (art_json_member(frame, "duration").value || (program && strstr(program, "sprite.")))
        return false;
    return art_json_member(frame, "frame").value || json_is_array(art_json_member(root, "textures").value) ||
           (program && strstr(program, "texturepacker"));
}
