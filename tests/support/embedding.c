// Makes charts and groups for a test, and describes them.
#include "support/embedding.h"

#include "support/files.h"

#include <stance/compiler.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 65536, MOST_LISTED = 64, MOST_ARGUMENTS = 8 };

static struct {
    stance_chart *charts[MOST_KEPT];
    stance_group *groups[MOST_KEPT];
    size_t chart_count, group_count;
} kept;

static void destroy_kept(void)
{
    while (kept.group_count)
        stance_group_destroy(kept.groups[--kept.group_count]);
    while (kept.chart_count)
        stance_chart_destroy(kept.charts[--kept.chart_count]);
}

const char *busy_text(void)
{
    return contents_of("tests/api/busy.chart", NULL);
}

uint8_t *copy_of(blob original)
{
    return memcpy(keep_until_exit(malloc(original.size ? original.size : 1)), original.bytes, original.size);
}

bool same_bytes(blob a, blob b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

blob table_of(const char *text)
{
    stance_compilation *result;
    stance_chart_destroy(stance_compile_memory(text, strlen(text), NULL, &result));
    blob table;
    table.bytes = stance_compilation_table(result, &table.size);
    ck_assert_msg(table.bytes, "%.2000s", stance_compilation_text(result));
    table.bytes = copy_of(table);
    stance_compilation_destroy(result);
    return table;
}

static const stance_chart *keep_chart(stance_chart *chart)
{
    ck_assert(chart && kept.chart_count < MOST_KEPT && (kept.chart_count || atexit(destroy_kept) == 0));
    return kept.charts[kept.chart_count++] = chart;
}

const stance_chart *chart_of(const char *text)
{
    blob table = table_of(text);
    return keep_chart(stance_chart_load(table.bytes, table.size, NULL, NULL));
}

const stance_chart *chart_in_file(const char *path)
{
    return keep_chart(stance_compile_file(path, NULL, NULL));
}

stance_group *group_with(const char *text, stance_group_options options)
{
    options.size = sizeof options;
    stance_group *group = stance_group_create(chart_of(text), &options, NULL);
    ck_assert(group && kept.group_count < MOST_KEPT);
    return kept.groups[kept.group_count++] = group;
}

stance_group *group_of(const char *text)
{
    return group_with(text, (stance_group_options){0});
}

stance_instance instance_of(const char *text)
{
    return stance_spawn(group_of(text), NULL);
}

stance_instance started(const char *text)
{
    stance_instance instance = instance_of(text);
    after_ms(instance, 0);
    return instance;
}

static const char *joined(const char *list, const char *separator, const char *item)
{
    return *list ? text_of("%s%s%s", list, separator, item) : item;
}

const char *words_of(const stance_report *report)
{
    static const char *const verbs[] = {"play",  "stop",       "emit",    "marker",    "open",
                                        "close", "finish",     "done",    "error",     "enter",
                                        "exit",  "transition", "rate",    "despawn",   "lost",
                                        "held",  "taken",      "expired", "discarded", "ignored"};
    const char *words = verbs[report->kind];
    if (*report->layer_name)
        words = joined(words, " ", report->layer_name);
    bool is_bare = report->kind == STANCE_REPORT_STOP || report->kind == STANCE_REPORT_DONE ||
                   report->kind == STANCE_REPORT_ERROR || report->kind == STANCE_REPORT_DESPAWN;
    return is_bare ? words : joined(words, " ", report->name);
}

const char *heard(stance_group *group)
{
    const char *list = "";
    for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
        list = joined(list, ", ", words_of(&report));
    return list;
}

const char *after_ms(stance_instance instance, int milliseconds)
{
    assert_ok(stance_tick(instance.group, MS(milliseconds)));
    return heard(instance.group);
}

const char *leaves_of(stance_instance instance)
{
    stance_item states[MOST_LISTED];
    size_t count = stance_active_states(instance, states, MOST_LISTED, sizeof *states);
    const char *list = "";
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        char path[256];
        stance_chart_path(stance_group_chart(instance.group), states[i].index, path, sizeof path);
        if (states[i].flags & STANCE_IS_LEAF)
            list = joined(list, " ", text_of("%s", path));
    }
    return list;
}

const char *pose_of(stance_instance instance)
{
    stance_sample samples[MOST_LISTED];
    size_t count = stance_pose(instance, samples, MOST_LISTED, sizeof *samples);
    const char *list = "";
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        list = joined(list, ", ",
                      text_of("%s %g %.3g", samples[i].clip_name, 1000 * stance_to_seconds(samples[i].time),
                              samples[i].weight));
    return list;
}

double number_of(stance_instance instance, const char *name)
{
    stance_value value;
    assert_ok(stance_get(instance, ID(name), &value));
    return value.type == STANCE_BOOL    ? value.as.boolean
           : value.type == STANCE_INT   ? value.as.integer
           : value.type == STANCE_FLOAT ? (double)value.as.real
                                        : (double)value.as.duration;
}

blob snapshot_of(stance_instance instance)
{
    size_t size;
    assert_fails(stance_snapshot(instance, NULL, 0, &size, 0), BUFFER);
    uint8_t *bytes = keep_until_exit(malloc(size));
    assert_ok(stance_snapshot(instance, bytes, size, &size, 0));
    return (blob){bytes, size};
}

blob group_snapshot_of(const stance_group *group)
{
    size_t size;
    assert_fails(stance_group_snapshot(group, NULL, 0, &size, 0), BUFFER);
    uint8_t *bytes = keep_until_exit(malloc(size));
    assert_ok(stance_group_snapshot(group, bytes, size, &size, 0));
    return (blob){bytes, size};
}

blob save_of(stance_instance instance)
{
    size_t size;
    assert_fails(stance_save(instance, NULL, 0, &size, 0), BUFFER);
    uint8_t *bytes = keep_until_exit(malloc(size));
    assert_ok(stance_save(instance, bytes, size, &size, 0));
    return (blob){bytes, size};
}

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash + word + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static stance_value value_for(const stance_chart *chart, const stance_item *typed, uint64_t choice)
{
    stance_item member;
    switch (typed->type) {
    case STANCE_BOOL:
        return stance_bool(choice % 2);
    case STANCE_INT:
        return stance_int((int32_t)(choice % 9) - 2);
    case STANCE_FLOAT:
        return stance_float((float)(choice % 64) / 9 - 2);
    case STANCE_DURATION:
        return stance_duration((stance_time)(choice % STANCE_SECOND));
    default:
        stance_chart_item(chart, STANCE_ITEM_MEMBER, typed->first + (uint32_t)(choice % typed->count),
                          &member, sizeof member);
        return stance_enum(member.id);
    }
}

static void send_with_arguments(stance_instance instance, const stance_item *event, uint64_t choice)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_value arguments[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < event->count && i < MOST_ARGUMENTS; i++) {
        stance_item parameter;
        stance_chart_item(chart, STANCE_ITEM_PARAMETER, event->first + i, &parameter, sizeof parameter);
        arguments[i] = value_for(chart, &parameter, mixed(choice, i));
    }
    if (event->count <= MOST_ARGUMENTS)
        stance_send(instance, event->id, arguments, event->count);
}

void stir(stance_instance instance, uint32_t frame)
{
    enum { ONE_IN = 6 };
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_item item;
    for (uint32_t i = 0; !stance_chart_item(chart, STANCE_ITEM_VALUE, i, &item, sizeof item); i++) {
        uint64_t choice = mixed(item.id, frame);
        if (item.flags & (STANCE_IS_INPUT | STANCE_IS_PREDICATE) && choice % ONE_IN == 0) {
            stance_value value = value_for(chart, &item, mixed(choice, 0));
            stance_set(instance, item.id, &value);
        }
    }
    for (uint32_t i = 0; !stance_chart_item(chart, STANCE_ITEM_EVENT, i, &item, sizeof item); i++)
        if (mixed(item.id, frame) % ONE_IN == 0)
            send_with_arguments(instance, &item, frame);
}

uint64_t play_frames(stance_group *group, uint32_t first, uint32_t end)
{
    uint64_t hash = 0;
    stance_stats stats;
    stance_group_stats(group, &stats, sizeof stats);
    for (uint32_t frame = first; frame < end; frame++) {
        for (uint32_t slot = 0; slot < stats.slots; slot++)
            if (stance_alive(stance_instance_at(group, slot)))
                stir(stance_instance_at(group, slot), frame + 1000 * slot);
        hash = mixed(hash, (uint64_t)stance_tick(group, stance_frames(1, 30)));
        for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
            hash = mixed(mixed(mixed(mixed(hash, report.kind), report.id), (uint64_t)report.time),
                         report.instance.slot);
    }
    return hash;
}
