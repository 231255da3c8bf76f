// Fuzzes the readers of art files. The format is told by content, so the targets differ only in their seeds.
#include "clips/clips.h"
#include "fuzz/fuzz.h"
#include "support/aseprite_file.h"

#include <math.h>
#include <string.h>

// Past this, compiling the clips would take most of the fuzzer's time.
enum { MOST_ITEMS_TO_COMPILE = 2000 };

static void require_sound_curves(const art_clip *clip, const art_curves *curves)
{
    for (size_t i = 0; i < curves->count; i++) {
        const art_curve *curve = &curves->items[i];
        REQUIRE(curve->keys.count > 0);
        for (size_t j = 0; j < curve->keys.count; j++) {
            const art_key *key = &curve->keys.items[j];
            REQUIRE(isfinite(key->value) && key->position <= clip->length &&
                    key->position > (j ? key[-1].position : -1));
        }
    }
}

static void require_sound_clip(const art_clip *clip)
{
    REQUIRE(clip->name && clip->length >= 0 && clip->length <= ART_SECONDS_LIMIT * STANCE_SECOND);
    REQUIRE(clip->stride >= 0 && (clip->loops || !clip->pingpong));
    require_sound_curves(clip, &clip->curves);
    require_sound_curves(clip, &clip->travels);
    for (size_t i = 0; i < clip->frames.count; i++) {
        const art_frame *frame = &clip->frames.items[i];
        REQUIRE(frame->start <= clip->length && (i ? frame->start >= frame[-1].start : frame->start == 0));
    }
    for (size_t i = 0; i < clip->markers.count; i++)
        REQUIRE(clip->markers.items[i].position >= 0 && clip->markers.items[i].position <= clip->length);
    for (size_t i = 0; i < clip->windows.count; i++) {
        const art_window *window = &clip->windows.items[i];
        REQUIRE(window->start >= 0 && window->start < window->end && window->end <= clip->length);
    }
}

// A chart that plays one of the clips has an error, or a table that the runtime accepts.
static void compile_with_clip(arena *memory, file_contents art, const art_clip *clip)
{
    const char *text = arena_format(memory, "clips from \"art\" %s\nchart c { entry play \"%s\" }",
                                    clip->origin.root ? "root \"root\"" : "", clip->name);
    compile_options options = {COMPILE_TABLE, fuzz_reader(&(fuzz_files){{"", 0}, art}), false};
    diagnostics problems = {.memory = memory};
    compilation result;
    if (compile_bytes(memory, "main.chart", text, strlen(text), &options, &problems, &result)) {
        stance_chart *chart = stance_chart_load(result.bytes, result.size, NULL, NULL);
        REQUIRE(chart);
        stance_chart_destroy(chart);
    }
    require_sound_diagnostics(&problems);
}

// Any file that the input names is the input again.
static void read_art(const uint8_t *bytes, size_t size, const char *root)
{
    arena memory = FUZZ_ARENA;
    diagnostics problems = {.memory = &memory};
    art_clips clips;
    fuzz_files files = {{"", 0}, {(const char *)bytes, size}};
    art_request request = {"art/hero.sheet.json", bytes, size, .files = fuzz_reader(&files), .root = root};
    bool was_read = art_read(&memory, &request, &problems, &clips);
    REQUIRE(was_read == (problems.error_count == 0) && (was_read || clips.count == 0));
    require_sound_diagnostics(&problems);
    size_t items = 0;
    for (const art_clip *clip = clips.items; clips.count && clip < clips.items + clips.count; clip++) {
        require_sound_clip(clip);
        items += clip->frames.count + clip->markers.count;
    }
    if (clips.count && items <= MOST_ITEMS_TO_COMPILE)
        compile_with_clip(&memory, (file_contents){(const char *)bytes, size},
                          &clips.items[size % clips.count]);
    arena_free(&memory);
}

static void run_art(const uint8_t *bytes, size_t size)
{
    read_art(bytes, size, NULL);
}

static void run_root_motion(const uint8_t *bytes, size_t size)
{
    read_art(bytes, size, "root");
}

static void seed_manifests(seed_sink sink)
{
    static const char tracks[] = "clips:\n a:\n  length: 1s\n  pingpong: true\n  curves: {g: {0%: 0, 20%: "
                                 "1}}\n  travel: {x: {0: 0, 1: 2}}\n";
    seed_files(sink, "tests/clips/samples/*.yaml");
    seed_files(sink, "tests/cases/*/*/*.yaml");
    sink(tracks, strlen(tracks));
}

static void seed_aseprite(seed_sink sink)
{
    static const char untagged[] =
        "{\"frames\": {\"a\": {\"duration\": 100}, \"b\": {\"duration\": 50}}, \"meta\": {}}";
    static const char sprites[] =
        "{\"frames\": {\"a (x) 0.ase\": {\"duration\": 1}, \"a (y) 0.ase\": {\"duration\": 1},\n"
        "\"b #u 0.ase\": {\"duration\": 2},\n\"b #u 1.ase\": {\"duration\": 3},\n\"c 0.ase\": {\"duration\": "
        "4}},\n"
        "\"meta\": {\"frameTags\": [\n{\"name\": \"t\", \"from\": 0, \"to\": 0},\n"
        "{\"name\": \"u\", \"from\": 0, \"to\": 1},\n{\"name\": \"v\", \"from\": 0, \"to\": 0, \"repeat\": "
        "2}]}}";
    seed_files(sink, "tests/clips/samples/slime.json");
    seed_files(sink, "tests/cases/*/*/*.json");
    sink(untagged, strlen(untagged));
    sink(sprites, strlen(sprites));
}

static void seed_aseprite_file(seed_sink sink)
{
    arena memory = {0};
    buffer file = sample_aseprite_file(&memory);
    sink(file.bytes, file.length);
    arena_free(&memory);
}

static void seed_glb(const char *path, file_contents json, void *sink)
{
    (void)path;
    arena memory = {0};
    buffer glb = {.memory = &memory};
    enum { HEADER_SIZE = 20, GLB_MAGIC = 0x46546C67, JSON_CHUNK = 0x4E4F534A };
    const size_t words[] = {GLB_MAGIC, 2, HEADER_SIZE + json.size, json.size, JSON_CHUNK};
    for (size_t i = 0; i < HEADER_SIZE; i++)
        buffer_add_char(&glb, (char)(words[i / 4] >> i % 4 * 8));
    buffer_add_bytes(&glb, json.bytes, json.size);
    (*(seed_sink *)sink)(glb.bytes, glb.length);
    arena_free(&memory);
}

static void seed_gltf(seed_sink sink)
{
    seed_files(sink, "tests/clips/samples/*.gltf");
    for_each_file("tests/clips/samples/*.gltf", seed_glb, (void *)&sink);
}

static void seed_spine(seed_sink sink)
{
    seed_files(sink, "tests/clips/samples/*.spine.json");
}

static void seed_godot(seed_sink sink)
{
    static const char godot3[] =
        "[gd_scene load_steps=3 format=2]\n[sub_resource type=\"Animation\" id=1]\nresource_name = \"a\"\n"
        "loop = true\n[sub_resource type=\"SpriteFrames\" id=2]\nanimations = [ {\"frames\": [ ExtResource( "
        "1 ) ],"
        "\"loop\": true, \"name\": \"b\", \"speed\": 5.0} ]\n[node name=\"P\"]\nanims/walk = SubResource( 1 "
        ")\n";
    static const char resource[] =
        "[gd_resource type=\"Animation\" format=3]\n[ext_resource path=\"res://a\" id=1]\n[resource]\nlength "
        "= 0.5\n"
        "loop_mode = 2\ntracks/0/type = \"method\"\ntracks/0/enabled = true\ntracks/0/keys = {\"times\": "
        "PoolRealArray(0.2), \"values\": [{\"method\": \"m\"}]}\n"
        "[node]\nanims/a = ExtResource(1)\nspeed_scale = 2\n";
    seed_files(sink, "tests/clips/samples/*.tscn");
    sink(godot3, strlen(godot3));
    sink(resource, strlen(resource));
}

static void seed_unity(seed_sink sink)
{
    seed_files(sink, "tests/clips/samples/*.anim");
}

static void seed_root_motion(seed_sink sink)
{
    seed_files(sink, "tests/clips/samples/dash.gltf");
}

const fuzz_target unity_target = {"unity", run_art, seed_unity, .mutate = change_text};
const fuzz_target root_target = {"root", run_root_motion, seed_root_motion, .mutate = change_text};
const fuzz_target manifest_target = {"manifest", run_art, seed_manifests, .mutate = change_text};
const fuzz_target aseprite_target = {"aseprite", run_art, seed_aseprite, .mutate = change_text};
const fuzz_target ase_target = {"ase", run_art, seed_aseprite_file, .mutate = NULL};
const fuzz_target gltf_target = {"gltf", run_art, seed_gltf, .mutate = change_text};
const fuzz_target spine_target = {"spine", run_art, seed_spine, .mutate = change_text};
const fuzz_target godot_target = {"godot", run_art, seed_godot, .mutate = change_text};
