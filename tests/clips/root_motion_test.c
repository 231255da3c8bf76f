// Root motion: the travels that a glTF bone gives.
#include "base/number.h"
#include "clips/clips.h"
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"

#include <math.h>

enum { X, Y, Z, YAW };

static const double PI = 3.14159265358979323846;

typedef struct channel {
    int node; // 0 is the parent, and 1 the bone
    const char *path, *interpolation;
    size_t keys; // spread evenly over two seconds
    const float *values;
} channel;

// Writes a model whose buffer is in a file beside it, and returns its JSON.
static const char *model_with(const char *parent, const char *bone, const channel *channels, size_t count)
{
    buffer bytes = {.memory = test_arena()}, listed = bytes, samplers = bytes, accessors = bytes;
    for (size_t i = 0; i < count; i++) {
        const channel *each = &channels[i];
        const char *comma = i ? "," : "";
        size_t width = strcmp(each->path, "rotation") == 0 ? 4 : 3;
        size_t values = each->keys * (*each->interpolation == 'C' ? 3 : 1);
        buffer_format(&listed, "%s{'sampler': %zu, 'target': {'node': %d, 'path': '%s'}}", comma, i,
                      each->node, each->path);
        buffer_format(&samplers, "%s{'input': %zu, 'output': %zu, 'interpolation': '%s'}", comma, 2 * i,
                      2 * i + 1, each->interpolation);
        buffer_format(
            &accessors,
            "%s{'bufferView': 0, 'byteOffset': %zu, 'componentType': 5126, 'count': %zu, 'type': 'SCALAR', "
            "'max': [2]},"
            "{'bufferView': 0, 'byteOffset': %zu, 'componentType': 5126, 'count': %zu, 'type': 'VEC%zu'}",
            comma, bytes.length, each->keys, bytes.length + 4 * each->keys, values, width);
        for (size_t key = 0; key < each->keys; key++)
            buffer_add_bytes(&bytes, &(float){2.0F * (float)key / (float)(each->keys - 1)}, sizeof(float));
        buffer_add_bytes(&bytes, each->values, values * width * sizeof(float));
    }
    scratch_write_bytes("my data.bin", bytes.bytes, bytes.length);
    char *text = arena_format(test_arena(),
                              "{'nodes': [{'children': [1]%s}, {'name': 'hips'%s}], 'animations': [{'name': "
                              "'a', 'channels': [%s], 'samplers': [%s]}],"
                              "'accessors': [%s], 'bufferViews': [{'buffer': 0, 'byteLength': %zu}], "
                              "'buffers': [{'uri': 'my%%20data.bin'}]}",
                              parent, bone, listed.bytes, samplers.bytes, accessors.bytes, bytes.length);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

// The first clip, or NULL with the first message in `fault`.
static const art_clip *read_bytes(const char *bytes, size_t size, const char *root, const char **fault)
{
    diagnostics faults = {.memory = test_arena()};
    art_clips clips;
    art_request request = {scratch_path("m.gltf"), bytes, size, .files = file_system_reader(), .root = root};
    art_read(faults.memory, &request, &faults, &clips);
    *fault = faults.count ? faults.items[0]->message : "";
    return clips.items;
}

static const art_clip *clip_of(const char *text, const char *root)
{
    const char *fault;
    const art_clip *clip = read_bytes(text, strlen(text), root, &fault);
    ck_assert_str_eq(fault, "");
    return clip;
}

static double travel_at(const art_clip *clip, int which, double seconds)
{
    const art_curve *curve = &clip->travels.items[which];
    double time = seconds * FLICKS_PER_SECOND;
    for (const art_key *key = curve->keys.items + 1; key < curve->keys.items + curve->keys.count; key++) {
        if (time < (double)key->position)
            return key[-1].value + (key->value - key[-1].value) * (time - (double)key[-1].position) /
                                       (double)(key->position - key[-1].position);
    }
    return curve->keys.items[curve->keys.count - 1].value;
}

#define assert_travel(clip, which, seconds, expected) \
    ck_assert_double_eq_tol(travel_at(clip, which, seconds), expected, 0.005)
#define CLIP_WITH(parent, bone, ...)                                                                        \
    clip_of(model_with(parent, bone, (channel[]){__VA_ARGS__}, COUNT_OF(((channel[]){__VA_ARGS__}))), "hip" \
                                                                                                      "s")

static const float FORWARD[] = {5, 1, 0, 5, 1, 4};

START_TEST(each_interpolation_gives_its_own_path)
{
    const art_clip *clip = CLIP_WITH("", "", {1, "translation", "LINEAR", 2, FORWARD});
    assert_travel(clip, Z, 0.5, 1);
    ck_assert_str_eq(clip->travels.items[YAW].name, "root_yaw");
    ck_assert(clip->travels.items[Z].keys.count == 2 && clip->travels.items[X].keys.count == 1);
    assert_travel(clip, X, 2, 0);

    clip = CLIP_WITH("", "", {1, "translation", "STEP", 3, (float[]){0, 0, 0, 1, 0, 0, 3, 0, 0}});
    assert_travel(clip, X, 0.9999, 0);
    assert_travel(clip, X, 1, 1);
    assert_travel(clip, X, 2, 3);

    // y = t^3, whose slope is 12 at the end.
    clip = CLIP_WITH("", "",
                     {1, "translation", "CUBICSPLINE", 2,
                      (float[]){9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 9, 9, 9}});
    for (int i = 0; i <= 20; i++)
        assert_travel(clip, Y, i / 10.0, pow(i / 10.0, 3));
}
END_TEST

START_TEST(parents_turn_scale_and_carry_the_bone)
{
    const channel forward = {1, "translation", "LINEAR", 2, FORWARD};
    const art_clip *clip =
        CLIP_WITH(", 'rotation': [-0.7071068, 0, 0, 0.7071068], 'scale': [0.5, 0.5, 0.5]", "", forward);
    assert_travel(clip, Y, 2, 2);
    assert_travel(clip, Z, 2, 0);
    clip = CLIP_WITH(", 'matrix': [0,0,-1,0, 0,1,0,0, 2,0,0,0, 7,7,7,1]",
                     ", 'rotation': [0.5, 0.5, 0.5, 0.5]", forward);
    assert_travel(clip, X, 2, 8);
    clip = CLIP_WITH("", "", forward, {0, "translation", "LINEAR", 2, FORWARD});
    assert_travel(clip, Z, 2, 8);
}
END_TEST

// The parent turns a whole circle to the left and carries the bone round, three units from its middle.
START_TEST(steps_are_measured_along_the_heading)
{
    float turns[5][4] = {{0}};
    for (int i = 0; i < 5; i++) {
        turns[i][1] = (float)sin(i * PI / 4) * (i % 2 ? -1.0F : 1.0F);
        turns[i][3] = (float)cos(i * PI / 4) * (i % 2 ? -1.0F : 1.0F);
    }
    const art_clip *clip = CLIP_WITH("", ", 'translation': [-3, 0, 0], 'rotation': [0.5, 0.5, 0.5, 0.5]",
                                     {0, "rotation", "LINEAR", 5, *turns});
    assert_travel(clip, YAW, 0.125, 22.5);
    assert_travel(clip, YAW, 2, 360);
    assert_travel(clip, Z, 2, 2 * PI * 3);
    assert_travel(clip, X, 2, 0);
}
END_TEST

START_TEST(somersault_is_no_turn)
{
    float rolls[5][4] = {{0}};
    for (int i = 0; i < 5; i++) {
        rolls[i][0] = (float)sin(i * PI / 4);
        rolls[i][1] = i == 2 ? 0.001F : 0;
        rolls[i][3] = (float)cos(i * PI / 4);
    }
    const art_clip *clip =
        CLIP_WITH("", "", {1, "rotation", "LINEAR", 5, *rolls}, {1, "translation", "LINEAR", 2, FORWARD});
    assert_travel(clip, YAW, 2, 0);
    assert_travel(clip, Z, 2, 4);
}
END_TEST

static const char *replaced(const char *text, const char *old, const char *with)
{
    const char *at = strstr(text, old);
    ck_assert_ptr_nonnull(at);
    return text_of("%.*s%s%s", (int)(at - text), text, with, at + strlen(old));
}

START_TEST(data_may_be_in_a_uri_sparse_and_quantized)
{
    const char *text = contents_of("tests/clips/samples/dash.gltf", NULL);
    const art_clip *clip = clip_of(text, "root");
    assert_travel(clip, Z, 0.5, 1.5);
    assert_travel(clip, YAW, 0.99, 0);
    assert_travel(clip, YAW, 1, 90);
    ck_assert(art_clips_equal(clip, clip_of(replaced(text, "/AAAA", "\\/AAAA"), "root")));
}
END_TEST

START_TEST(data_may_be_in_a_glb)
{
    const char *json = model_with("", "", &(channel){1, "translation", "LINEAR", 2, FORWARD}, 1), *fault;
    json = replaced(json, "\"uri\"", "\"name\"");
    size_t size;
    const char *data = contents_of(scratch_path("my data.bin"), &size);
    buffer glb = {.memory = test_arena()};
    buffer_add_bytes(&glb, (uint32_t[]){0x46546c67, 2, 0, (uint32_t)strlen(json), 0x4e4f534a}, 20);
    buffer_add(&glb, json);
    buffer_add_bytes(&glb, (uint32_t[]){(uint32_t)size, 0x4e4942}, 8);
    buffer_add_bytes(&glb, data, size);
    assert_travel(read_bytes(glb.bytes, glb.length, "hips", &fault), Z, 2, 4);
    for (size_t cut = 1; cut <= size + 8; cut++) {
        read_bytes(glb.bytes, glb.length - cut, "hips", &fault);
        assert_contains(fault, "cut short");
    }
}
END_TEST

START_TEST(damaged_model_is_reported)
{
    static const char *const changes[][3] = {
        {"my%20", "your%20", "your data.bin', which root motion needs: there is no such file"},
        {"my%20data.bin", "https://example.invalid/a.bin", "a file with a relative path"},
        {"my%20data.bin", "data:,AAAA", "not in base64"},
        {"my%20data.bin", "data:;base64,AA*A", "not a digit of base64"},
        {"my%20data.bin", "data:;base64,AAAA", "ends at byte 32, but its buffer has 3"},
        {"\"byteOffset\": 8", "\"byteOffset\": 12", "do not fit their buffer view"},
        {"\"byteOffset\": 8", "\"byteOffset\": -4", "must be a whole number"},
        {"\"byteOffset\": 0", "\"byteOffset\": 8", "not in order"},
        {"\"count\": 2", "\"count\": 1", "1 times, but 2 values"},
        {"\"bufferView\": 0, \"byteOffset\": 0, \"componentType\": 5126, \"count\": 2",
         "\"componentType\": 5126, \"count\": 99000000", "limited to 20000000 steps"},
        {"5126", "5124", "no 'componentType' is numbered 5124"},
        {"VEC3", "VEC2", "of the type VEC3"},
        {"LINEAR", "SMOOTH", "no interpolation is named 'SMOOTH'"},
        {"[1]", "[1, 0]", "among its own parents"},
        {"[1]", "[2]", "outside the file's 2 nodes"},
        {"[1]", "[1], \"name\": \"hips\"", "has 2 nodes named 'hips'"},
        {"[1]", "[1], \"scale\": [1e300, 1, 1e300]", "further than a number can hold"},
        {"\"buffer\": 0", "\"buffer\": 0, \"extensions\": {\"EXT_meshopt_compression\": {}}", "meshopt"},
    };
    const char *sound = model_with("", "", &(channel){1, "translation", "LINEAR", 2, FORWARD}, 1), *fault;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *text = replaced(sound, changes[i][0], changes[i][1]);
        read_bytes(text, strlen(text), "hips", &fault);
        assert_contains(fault, changes[i][2]);
    }
    sound = model_with("", "", &(channel){1, "translation", "LINEAR", 2, (float[]){0, 0, 0, NAN, 0, 0}}, 1);
    read_bytes(sound, strlen(sound), "hips", &fault);
    assert_contains(fault, "not a number");
}
END_TEST

static compiled compile_chart(const char *statements)
{
    return compile_test_file(scratch_write("a.chart", text_of("%s\nchart c {}", statements)));
}

START_TEST(chart_names_the_bone)
{
    scratch_write("m.gltf", model_with("", "", &(channel){1, "translation", "LINEAR", 2, FORWARD}, 1));
    scratch_write("m.yaml", "clips: {a: {length: 1s}}");
    const model *chart = compile_chart("clips from \"m.gltf\" root \"hips\"").result.model;
    ck_assert(!chart->has_errors && chart->travels.count == 4 &&
              chart->motions.items[0].clip.tracks.count == 4);
    ck_assert_str_eq(chart->files.items[2].path, scratch_path("my data.bin"));
    const char *messages = compile_chart("clips from \"m.gltf\" root \"Hips\"").messages;
    assert_contains(messages, "a.chart:1:26: error");
    assert_contains(messages, "did you mean 'hips'?");
    assert_contains(compile_chart("clips from \"m.yaml\" root \"hips\"").messages, "takes a bone of a glTF");
    assert_contains(compile_chart("clips from \"m.gltf\"\nclips from \"m.gltf\" root \"hips\"").messages,
                    "already imported without this `root`");
}
END_TEST

SUITE("root_motion", each_interpolation_gives_its_own_path, parents_turn_scale_and_carry_the_bone,
      steps_are_measured_along_the_heading, somersault_is_no_turn, data_may_be_in_a_uri_sparse_and_quantized,
      data_may_be_in_a_glb, damaged_model_is_reported, chart_names_the_bone)
