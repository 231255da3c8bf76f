// Finds a bone and its parents, reads their channels, and interpolates them as glTF specifies.
#include "clips/gltf_bone.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

enum { NO_NODE = -1, MATRIX_SIZE = 16, CUBIC_VALUES = 3 };

static const char *const PROPERTIES[GLTF_PROPERTY_COUNT] = {"translation", "rotation", "scale"};

static size_t width_of(gltf_property property)
{
    return property == GLTF_ROTATION ? 4 : 3;
}

// Leaves the numbers as they are if the node lacks the key. Returns whether it has it.
static bool read_numbers(art_json node, const char *key, size_t count, double *numbers)
{
    art_json list = art_json_optional_array(node, key);
    if (list.value && json_array_size(list.value) != count)
        art_fault(node.reader, art_json_place(list), "'%s' must have %zu numbers", key, count);
    for (art_json each = art_json_first(list); each.value; each = art_json_next(each))
        art_json_number(each, &numbers[each.position]);
    return list.value != NULL;
}

static gltf_joint read_joint(art_json node)
{
    gltf_joint joint = {.rest = {[GLTF_ROTATION] = {0, 0, 0, 1}, [GLTF_SCALE] = {1, 1, 1}}};
    for (gltf_property property = 0; property < GLTF_PROPERTY_COUNT; property++)
        read_numbers(node, PROPERTIES[property], width_of(property), joint.rest[property]);
    double columns[MATRIX_SIZE] = {0};
    joint.has_matrix = read_numbers(node, "matrix", MATRIX_SIZE, columns);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            joint.matrix.at[row][column] = columns[column * 4 + row];
    }
    return joint;
}

static long find_named_node(art_reader *reader, const art_json_items *nodes)
{
    const char *wanted = reader->request->root;
    suggestion search = {.wrong = wanted, .spent = &reader->faults->suggestion_cost};
    long found = NO_NODE;
    size_t count = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        const char *name = json_string_value(art_json_member(nodes->items[i], "name").value);
        if (name && strcmp(name, wanted) == 0 && count++ == 0)
            found = (long)i;
        else if (name && !count)
            suggestion_offer(&search, name);
    }
    if (count > 1)
        art_fault_with_help(reader, reader->request->root_place, "give the bone a name of its own",
                            "'%s' has %zu nodes named '%s'", reader->request->path, count, wanted);
    else if (!count)
        art_fault_with_help(reader, reader->request->root_place,
                            search.best ? arena_format(reader->scratch, "did you mean '%s'?", search.best)
                                        : NULL,
                            "'%s' has no bone named '%s'", reader->request->path, wanted);
    return count == 1 ? found : NO_NODE;
}

bool gltf_find_bone(art_json root, gltf_bone *bone)
{
    art_reader *reader = root.reader;
    art_json_items nodes = art_json_items_of(root, "nodes");
    *bone = (gltf_bone){.joint_of_node = ARENA_ARRAY(reader->scratch, uint32_t, nodes.count),
                        .node_count = nodes.count};
    uint32_t *parents = ARENA_ARRAY(reader->scratch, uint32_t, nodes.count); // one too high
    if (!gltf_open_data(root, &bone->data))
        return false;
    for (size_t i = 0; i < nodes.count; i++) {
        art_json child = art_json_first(art_json_optional_array(nodes.items[i], "children"));
        for (uint32_t index; child.value && art_json_index(child, nodes.count, "nodes", &index);
             child = art_json_next(child))
            parents[index] = (uint32_t)i + 1;
    }
    long node = art_failed(reader) ? NO_NODE : find_named_node(reader, &nodes);
    for (; node != NO_NODE && !art_failed(reader); node = (long)parents[node] - 1) {
        if (bone->joint_of_node[node])
            return art_fault(reader, art_json_place(nodes.items[node]), "this node is among its own parents");
        if (bone->joints.count == ART_BONE_DEPTH_LIMIT)
            return art_past_limit(reader, art_json_place(nodes.items[node]), "levels of bones",
                                  ART_BONE_DEPTH_LIMIT);
        gltf_joint joint = read_joint(nodes.items[node]);
        ARRAY_APPEND(reader->scratch, &bone->joints, joint);
        bone->joint_of_node[node] = (uint32_t)bone->joints.count;
    }
    return !art_failed(reader);
}

static bool read_interpolation(art_json written, gltf_interpolation *interpolation)
{
    static const char *const names[] = {
        [GLTF_LINEAR] = "LINEAR", [GLTF_STEP] = "STEP", [GLTF_CUBICSPLINE] = "CUBICSPLINE"};
    const char *name = written.value ? art_json_text(written) : names[GLTF_LINEAR];
    for (*interpolation = 0; name && *interpolation < COUNT_OF(names); ++*interpolation) {
        if (strcmp(name, names[*interpolation]) == 0)
            return true;
    }
    return name &&
           art_fault_with_help(written.reader, art_json_place(written), "use LINEAR, STEP or CUBICSPLINE",
                               "no interpolation is named '%s'", name);
}

static bool read_sampler(gltf_data *data, art_json sampler, size_t width, arena *memory,
                         gltf_channel *channel)
{
    gltf_numbers times, values;
    span place = art_json_place(sampler);
    if (!gltf_spend(data, place, json_object_size(sampler.value)) ||
        !read_interpolation(art_json_member(sampler, "interpolation"), &channel->interpolation) ||
        !gltf_read_accessor(data, art_json_member(sampler, "input"), 1, memory, &times) ||
        !gltf_read_accessor(data, art_json_member(sampler, "output"), width, memory, &values))
        return false;
    if (values.count != times.count * (channel->interpolation == GLTF_CUBICSPLINE ? CUBIC_VALUES : 1))
        return art_fault(data->reader, place, "this sampler has %zu times, but %zu values", times.count,
                         values.count);
    channel->count = times.count;
    channel->values = values.items;
    channel->times = ARENA_ARRAY(memory, int64_t, times.count);
    for (size_t i = 0; channel->times && i < times.count; i++) {
        if (i && times.items[i] < times.items[i - 1])
            return art_fault(data->reader, place, "the times of this sampler are not in order");
        if (!art_snap_time(data->reader, place, fmax(times.items[i], 0), ART_FLOAT_PRECISION,
                           &channel->times[i]))
            return false;
    }
    return channel->times != NULL;
}

bool gltf_animate_bone(gltf_bone *bone, art_json animation, arena *memory)
{
    for (size_t i = 0; i < bone->joints.count; i++)
        memset(bone->joints.items[i].channels, 0, sizeof bone->joints.items[i].channels);
    art_json_items samplers = art_json_items_of(animation, "samplers");
    art_json channels = art_json_optional_array(animation, "channels");
    for (art_json channel = art_json_first(channels); channel.value; channel = art_json_next(channel)) {
        art_json target = art_json_member(channel, "target"), node = art_json_member(target, "node");
        const char *path = json_string_value(art_json_member(target, "path").value);
        uint32_t index, sampler;
        if (!path || !node.value || !art_json_index(node, bone->node_count, "nodes", &index) ||
            !bone->joint_of_node[index])
            continue;
        gltf_joint *joint = &bone->joints.items[bone->joint_of_node[index] - 1];
        for (gltf_property property = 0; property < GLTF_PROPERTY_COUNT; property++) {
            if (strcmp(path, PROPERTIES[property]) != 0)
                continue;
            if (joint->has_matrix)
                return art_fault(channel.reader, art_json_place(node),
                                 "a node that has a 'matrix' cannot be animated");
            if (!art_json_index(art_json_member(channel, "sampler"), samplers.count, "samplers", &sampler) ||
                !read_sampler(&bone->data, samplers.items[sampler], width_of(property), memory,
                              &joint->channels[property]))
                return false;
        }
    }
    return !art_failed(animation.reader);
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// The weights of two rotations that turn evenly, the short way round. The sum's length is left to the caller.
static void weigh_rotations(const double *from, const double *to, double share, double *first, double *second)
{
    double cosine = dot(from, to) / sqrt(dot(from, from) * dot(to, to));
    double angle = fabs(cosine) < 1 ? acos(fabs(cosine)) : 0;
    *first = angle > 0 ? sin((1 - share) * angle) : 1 - share;
    *second = copysign(angle > 0 ? sin(share * angle) : share, cosine);
}

static void sample(gltf_channel *channel, size_t width, int64_t time, double *value)
{
    while (channel->key + 1 < channel->count && channel->times[channel->key + 1] <= time)
        channel->key++;
    const int64_t *times = &channel->times[channel->key];
    // A cubic key is its tangent in, its value, and its tangent out.
    bool is_cubic = channel->interpolation == GLTF_CUBICSPLINE;
    size_t stride = is_cubic ? CUBIC_VALUES * width : width;
    const double *from = channel->values + channel->key * stride + (is_cubic ? width : 0);
    if (time <= times[0] || channel->key + 1 == channel->count || channel->interpolation == GLTF_STEP) {
        memcpy(value, from, width * sizeof *value);
        return;
    }
    const double *to = from + stride;
    double share = (double)(time - times[0]) / (double)(times[1] - times[0]);
    double seconds = (double)(times[1] - times[0]) / FLICKS_PER_SECOND;
    double second = is_cubic ? share * share * (3 - 2 * share) : share, first = 1 - second;
    if (!is_cubic && width == width_of(GLTF_ROTATION))
        weigh_rotations(from, to, share, &first, &second);
    for (size_t i = 0; i < width; i++) {
        value[i] = first * from[i] + second * to[i];
        if (is_cubic)
            value[i] +=
                seconds * share * (1 - share) * ((1 - share) * from[width + i] - share * (to - width)[i]);
    }
}

static gltf_transform pose_joint(gltf_joint *joint, int64_t time)
{
    if (joint->has_matrix)
        return joint->matrix;
    double now[GLTF_PROPERTY_COUNT][4];
    memcpy(now, joint->rest, sizeof now);
    for (gltf_property property = 0; property < GLTF_PROPERTY_COUNT; property++) {
        if (joint->channels[property].count)
            sample(&joint->channels[property], width_of(property), time, now[property]);
    }
    const double *turn = now[GLTF_ROTATION], x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    double twice = dot(turn, turn) > 0 ? 2 / dot(turn, turn) : 0;
    const double terms[3][3] = {{-y * y - z * z, x * y - z * w, x * z + y * w},
                                {x * y + z * w, -x * x - z * z, y * z - x * w},
                                {x * z - y * w, y * z + x * w, -x * x - y * y}};
    gltf_transform local;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            local.at[row][column] = ((row == column) + twice * terms[row][column]) * now[GLTF_SCALE][column];
        local.at[row][3] = now[GLTF_TRANSLATION][row];
    }
    return local;
}

gltf_transform gltf_pose_bone(gltf_bone *bone, int64_t time)
{
    gltf_transform pose = pose_joint(&bone->joints.items[0], time);
    for (size_t i = 1; i < bone->joints.count; i++) {
        gltf_transform parent = pose_joint(&bone->joints.items[i], time), child = pose;
        for (int row = 0; row < 3; row++) {
            const double *by = parent.at[row];
            for (int column = 0; column < 4; column++)
                pose.at[row][column] = by[0] * child.at[0][column] + by[1] * child.at[1][column] +
                                       by[2] * child.at[2][column] + (column == 3 ? by[3] : 0);
        }
    }
    return pose;
}
