// Finds the animation resources of a Godot scene or resource file, and the names that they go by.
//
// An Animation does not hold its own name: that comes from the libraries and players that refer to it, which
// are written later. So the file is read first, then the files that hold the animations it refers to, and the
// clips are added afterwards.
#include "base/number.h"
#include "clips/formats.h"
#include "clips/godot_clips.h"
#include "clips/godot_files.h"

#include <string.h>

typedef enum resource_kind {
    RESOURCE_SPRITE_FRAMES,
    RESOURCE_ANIMATION,
    RESOURCE_LIBRARY,
    RESOURCE_EXTERNAL
} resource_kind;

// The id that stands for the resource which a file is.
static const char MAIN_ID[] = "[resource]";

// A name under which a resource is referred to.
typedef struct reference {
    const char *name;
    span place;
    uint32_t library; // whose `_data` holds it, or NAME_MISSING if a node does
    struct reference *next;
} reference;

// A reference whose resource is known only by its id so far.
typedef struct pending_reference {
    reference *reference;
    resource_kind kind;
    uint32_t file;
    const char *id;
} pending_reference;

typedef struct resource {
    resource_kind kind;
    span place, name, sprite_animations;
    godot_animation animation;
    reference *references;
} resource;

typedef struct scene {
    art_reader *reader;
    godot_files files;
    uint32_t file;  // that is being read: 0 for the first, and then 1 more than its place in `files`
    span main_type; // of its `[resource]` section
    ARRAY(resource) resources;
    ARRAY(span) external_paths;
    ARRAY(pending_reference) pending;
    name_map ids;    // to resources or external paths; see scope_of
    name_map listed; // the names that have a clip, with the resource as the scope
} scene;

static uint32_t scope_of(uint32_t file, resource_kind kind)
{
    return file * (RESOURCE_EXTERNAL + 1) + kind;
}

// Opens the file of an external resource, to be read later. Returns its number, or NAME_MISSING.
static uint32_t follow(scene *into, const char *id)
{
    uint32_t index = name_map_find(&into->ids, scope_of(into->file, RESOURCE_EXTERNAL), id);
    uint32_t opened = index < into->external_paths.count
                          ? godot_open(&into->files, into->external_paths.items[index])
                          : NAME_MISSING;
    return opened == NAME_MISSING ? opened : opened + 1;
}

// Notes that `key`, less its first `skipped` bytes, names the resource `value`.
static void refer(scene *into, resource_kind kind, uint32_t library, span key, size_t skipped, span value)
{
    art_reader *reader = into->reader;
    span id;
    bool is_external;
    if (!godot_resource_id(reader, value, &id, &is_external))
        return;
    const char *name = godot_text(reader, reader->scratch, key);
    pending_reference added = {ARENA_NEW(reader->scratch, reference), kind, into->file,
                               godot_text(reader, reader->scratch, id)};
    if (!name || !added.reference || !added.id)
        return;
    *added.reference = (reference){.name = name + skipped, .place = key, .library = library};
    if (is_external) {
        // Godot's RESET is not a clip, so nothing is lost without its file.
        bool is_wanted = kind != RESOURCE_ANIMATION || strcmp(name + skipped, "RESET") != 0;
        added.file = is_wanted ? follow(into, added.id) : NAME_MISSING;
        added.id = MAIN_ID;
    }
    if (added.file != NAME_MISSING)
        ARRAY_APPEND(reader->scratch, &into->pending, added);
}

static void refer_to_each(scene *into, resource_kind kind, uint32_t library, span dictionary)
{
    godot_cursor entries;
    if (!godot_enter(into->reader, dictionary, '{', &entries))
        return;
    for (span key, value; godot_next_entry(&entries, &key, &value);)
        refer(into, kind, library, key, 0, value);
}

// A node of an inherited scene has no type, so any node may be a player. Returns whether the property shows
// that this one is.
static bool read_node_property(scene *into, span key, span value)
{
    if (godot_is(key, "libraries"))
        refer_to_each(into, RESOURCE_LIBRARY, NAME_MISSING, value);
    else if (godot_starts_with(key, "libraries/"))
        refer(into, RESOURCE_LIBRARY, NAME_MISSING, key, strlen("libraries/"), value);
    else if (godot_starts_with(key, "anims/"))
        refer(into, RESOURCE_ANIMATION, NAME_MISSING, key, strlen("anims/"), value);
    else
        return godot_is(key, "sprite_frames");
    return true;
}

// Particles have a `speed_scale` too. Godot 3 calls a player's `playback_speed`.
static void read_node(scene *into, godot_cursor *file, span type)
{
    bool is_player = godot_is(type, "AnimationPlayer") || godot_starts_with(type, "AnimatedSprite");
    span key, value, speed_key = {0}, speed = {0};
    while (godot_next_property(file, &key, &value)) {
        is_player |= read_node_property(into, key, value);
        if (godot_is(key, "speed_scale") || godot_is(key, "playback_speed")) {
            speed_key = key;
            speed = value;
        }
    }
    double scale;
    if (is_player && speed.source &&
        number_parse_double(speed.source->text + speed.start, speed.end - speed.start, &scale) && scale != 1)
        art_warn(into->reader, span_join(speed_key, speed),
                 "set it to 1, and give `play` a `speed` in the chart",
                 "this node's %s is %s, but its clips are read at their own speed",
                 godot_is(speed_key, "speed_scale") ? "speed_scale" : "playback_speed",
                 number_general(scale).text);
}

static void read_resource_property(scene *into, resource *owner, span key, span value)
{
    if (godot_is(key, "resource_name"))
        owner->name = value;
    else if (godot_is(key, "animations"))
        owner->sprite_animations = value;
    else if (godot_is(key, "_data") && owner->kind == RESOURCE_LIBRARY)
        refer_to_each(into, RESOURCE_ANIMATION, (uint32_t)(owner - into->resources.items), value);
    else if (owner->kind == RESOURCE_ANIMATION)
        godot_note_property(into->reader, &owner->animation, key, value);
}

// Returns NULL for a type that has nothing to do with animation.
static resource *add_resource(scene *into, span place, span type, span id)
{
    static const char *const types[] = {[RESOURCE_SPRITE_FRAMES] = "SpriteFrames",
                                        [RESOURCE_ANIMATION] = "Animation",
                                        [RESOURCE_LIBRARY] = "AnimationLibrary"};
    art_reader *reader = into->reader;
    for (resource_kind kind = 0; kind < COUNT_OF(types); kind++) {
        if (!godot_is(type, types[kind]))
            continue;
        const char *text = id.source ? godot_text(reader, reader->scratch, id) : MAIN_ID;
        if (!text ||
            !name_map_set(reader->scratch, &into->ids, scope_of(into->file, kind), text,
                          (uint32_t)into->resources.count) ||
            !ARRAY_APPEND(reader->scratch, &into->resources, (resource){.kind = kind, .place = place}))
            return NULL;
        return &into->resources.items[into->resources.count - 1];
    }
    return NULL;
}

// Frames have their own names, so their file is followed whatever uses it.
static void add_external(scene *into, span type, span id, span path)
{
    art_reader *reader = into->reader;
    const char *text = id.source && path.source ? godot_text(reader, reader->scratch, id) : NULL;
    if (text &&
        name_map_set(reader->scratch, &into->ids, scope_of(into->file, RESOURCE_EXTERNAL), text,
                     (uint32_t)into->external_paths.count) &&
        ARRAY_APPEND(reader->scratch, &into->external_paths, path) && godot_is(type, "SpriteFrames"))
        follow(into, text);
}

static void read_section(scene *into, godot_cursor *file, span kind, godot_cursor attributes)
{
    span key, value, type = {0}, id = {0}, path = {0};
    while (godot_next_property(&attributes, &key, &value)) {
        if (godot_is(key, "type"))
            type = value;
        else if (godot_is(key, "id"))
            id = value;
        else if (godot_is(key, "path"))
            path = value;
    }
    resource *owner = NULL;
    if (godot_is(kind, "gd_resource"))
        into->main_type = type;
    else if (godot_is(kind, "resource"))
        owner = add_resource(into, kind, into->main_type, (span){0});
    else if (godot_is(kind, "sub_resource"))
        owner = add_resource(into, kind, type, id);
    else if (godot_is(kind, "ext_resource"))
        add_external(into, type, id, path);
    else if (godot_is(kind, "node"))
        read_node(into, file, type);

    while (godot_next_property(file, &key, &value)) {
        if (owner)
            read_resource_property(into, owner, key, value);
    }
}

// Goes backward, so that each resource's list is in the file's order.
static void link_references(scene *read)
{
    for (size_t i = read->pending.count; i-- > 0;) {
        const pending_reference *link = &read->pending.items[i];
        uint32_t index = name_map_find(&read->ids, scope_of(link->file, link->kind), link->id);
        if (index >= read->resources.count)
            continue;
        link->reference->next = read->resources.items[index].references;
        read->resources.items[index].references = link->reference;
    }
}

// Lists an Animation as `library/name`, unless it is listed so already. `first` is where its clips start.
static void list_animation(scene *read, uint32_t index, const char *library, const reference *as,
                           size_t first)
{
    art_reader *reader = read->reader;
    const char *name = *library ? arena_format(reader->scratch, "%s/%s", library, as->name) : as->name;
    if (!art_count_name(reader, as->place, name) ||
        name_map_find(&read->listed, index, name) != NAME_MISSING ||
        !name_map_set(reader->scratch, &read->listed, index, name, 0))
        return;
    art_clip *clip = art_add_clip(reader, as->place, name);
    if (!clip)
        return;
    const art_clip *original = &reader->clips->items[first];
    if (clip == original) {
        godot_fill_animation(reader, clip, &read->resources.items[index].animation);
        return;
    }
    clip->length = original->length;
    clip->loops = original->loops;
    clip->pingpong = original->pingpong;
    for (size_t i = 0; i < original->markers.count; i++)
        art_add_marker(reader, clip, original->markers.items[i]);
}

// The name of an Animation that nothing refers to: its own, or else the file's without the extension.
static reference own_name(art_reader *reader, const resource *animation)
{
    reference own = {.place = animation->name, .library = NAME_MISSING};
    if (animation->name.source && !godot_is(animation->name, "")) {
        own.name = godot_text(reader, reader->scratch, animation->name);
    } else {
        own.name = art_file_stem(reader, animation->place.source->path);
        own.place = animation->place;
    }
    return own;
}

static void add_animation(scene *read, uint32_t index)
{
    const resource *animation = &read->resources.items[index];
    reference own = animation->references ? *animation->references : own_name(read->reader, animation);
    size_t first = read->reader->clips->count;
    for (const reference *as = &own; as && as->name && !art_failed(read->reader); as = as->next) {
        if (strcmp(as->name, "RESET") == 0)
            continue;
        const reference *mount =
            as->library == NAME_MISSING ? NULL : read->resources.items[as->library].references;
        if (!mount)
            list_animation(read, index, "", as, first);
        for (; mount && !art_failed(read->reader); mount = mount->next)
            list_animation(read, index, mount->name, as, first);
    }
}

void art_read_godot(art_reader *reader)
{
    reader->origin.format = ART_GODOT;
    scene read = {reader, .files = {.reader = reader}};
    for (; read.file <= read.files.opened.count && !art_failed(reader); read.file++) {
        const source *text = read.file ? read.files.opened.items[read.file - 1] : reader->file;
        godot_cursor file = {reader, text, 0, text->length}, attributes;
        read.main_type = (span){0};
        for (span kind; godot_next_section(&file, &kind, &attributes);)
            read_section(&read, &file, kind, attributes);
    }
    link_references(&read);

    for (uint32_t i = 0; i < read.resources.count && !art_failed(reader); i++) {
        const resource *each = &read.resources.items[i];
        if (each->kind == RESOURCE_ANIMATION)
            add_animation(&read, i);
        else if (each->kind == RESOURCE_SPRITE_FRAMES && each->sprite_animations.source)
            godot_add_sprite_frames(reader, each->sprite_animations);
    }
}
