// A program written against Stance 1.0 that calls each public function. It is never edited to suit a later
// version: it must keep compiling, and keep printing program.txt. It runs in this folder.
#include <stance/compiler.h>
#include <stance/rig.h>
#include <stance/stance.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ID(name) stance_id_of(name)
#define MUST(call) must(call, #call)

enum { MOST_BYTES = 16384, MOST_ITEMS = 16 };

typedef struct bytes {
    unsigned char data[MOST_BYTES];
    size_t size;
} bytes;

static void must(stance_status status, const char *call)
{
    if (status == STANCE_OK)
        return;
    fprintf(stderr, "%s: %s\n", call, stance_status_message(status));
    exit(1);
}

static void read_file(const char *path, bytes *content)
{
    FILE *file = fopen(path, "rb");
    content->size = file ? fread(content->data, 1, MOST_BYTES, file) : 0;
    if (file)
        fclose(file);
}

static void print_value(const stance_value *value)
{
    if (value->type == STANCE_BOOL)
        printf(" %s", value->as.boolean ? "true" : "false");
    else if (value->type == STANCE_INT)
        printf(" %" PRId32, value->as.integer);
    else if (value->type == STANCE_FLOAT)
        printf(" %.9g", value->as.real);
    else if (value->type == STANCE_DURATION)
        printf(" %" PRId64 "flicks", value->as.duration);
    else
        printf(" #%" PRIx64, value->as.member);
}

static void print_report(const stance_report *report, void *context)
{
    (void)context;
    printf("%" PRId64 " kind %" PRIu32 " '%s' '%s'", report->time, report->kind, report->layer_name,
           report->name);
    if (report->kind == STANCE_REPORT_PLAY)
        printf(" fade %" PRId64 " start %" PRId64 " rate %g loop %" PRIu32, report->fade, report->start,
               report->rate, report->loop);
    if (report->line)
        printf(" at %s:%" PRIu32, report->file, report->line);
    for (uint32_t i = 0; i < report->argument_count; i++)
        print_value(&report->arguments[i]);
    putchar('\n');
}

static void print_instance(stance_instance hero)
{
    stance_item states[MOST_ITEMS];
    stance_sample samples[MOST_ITEMS];
    stance_timer timers[MOST_ITEMS];
    char path[64];
    for (size_t i = 0; i < stance_active_states(hero, states, MOST_ITEMS, sizeof *states); i++) {
        stance_chart_path(stance_group_chart(hero.group), states[i].index, path, sizeof path);
        printf("in '%s' for %" PRId64 "\n", path, stance_elapsed(hero, states[i].id));
    }
    for (size_t i = 0; i < stance_pose(hero, samples, MOST_ITEMS, sizeof *samples); i++)
        printf("pose %s %s at %" PRId64 " frame %" PRIu32 " cycles %" PRIu32 " weight %.3f\n",
               samples[i].layer_name, samples[i].clip_name, samples[i].time, samples[i].frame,
               samples[i].cycles, samples[i].weight);
    if (stance_group_pose(hero.group, hero.slot, 1, samples, MOST_ITEMS, sizeof *samples))
        printf("slot %" PRIu32 " shows %s\n", samples->slot, samples->clip_name);
    for (size_t i = 0; i < stance_timers(hero, timers, MOST_ITEMS, sizeof *timers); i++)
        printf("timer of line %" PRIu32 " in %" PRId64 "\n", timers[i].line, timers[i].left);
    printf("clock %.3f scale %g done %d ready %d finished %d progress %.3f move %d hitbox %d\n",
           stance_to_seconds(stance_clock(hero)), stance_time_scale(hero), stance_done(hero),
           stance_in(hero, ID("alive.arms.ready")), stance_finished(hero, ID("arms")),
           stance_progress(hero, ID("legs")), stance_playing(hero, ID("move")),
           stance_during(hero, ID("hitbox")));
}

static void print_inputs(stance_instance hero)
{
    stance_value values[] = {stance_bool(false), stance_int(0),  stance_float(0),
                             stance_duration(0), stance_enum(0), stance_int(0)};
    MUST(stance_get_bool(hero, ID("moving"), &values[0].as.boolean));
    MUST(stance_get_int(hero, ID("i"), &values[1].as.integer));
    MUST(stance_get_float(hero, ID("x"), &values[2].as.real));
    MUST(stance_get_duration(hero, ID("d"), &values[3].as.duration));
    MUST(stance_get_enum(hero, ID("held"), &values[4].as.member));
    MUST(stance_get(hero, ID("hp"), &values[5]));
    float x, y;
    MUST(stance_get_blend_point(hero, ID("move"), &x, &y));
    printf("point %g %g values", x, y);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        print_value(&values[i]);
    putchar('\n');
}

// The save holds a fade, a smooth and a locked blend, a history, timers, a held and a sent event, and reports
// that a reload had left waiting.
static void continue_the_save(const stance_chart *chart)
{
    static bytes save, snapshot;
    stance_group_options options = {
        .size = sizeof options, .on_report = print_report, .on_trace = print_report};
    stance_group *group = stance_group_create(chart, &options, NULL);
    stance_instance hero = stance_spawn(group, NULL);
    read_file("version1.save", &save);
    MUST(stance_load_save(hero, save.data, save.size, 0));
    print_inputs(hero);
    print_instance(hero);
    MUST(stance_snapshot(hero, snapshot.data, MOST_BYTES, &snapshot.size, 0));
    MUST(stance_tick(group, stance_seconds(2)));
    MUST(stance_save(hero, save.data, MOST_BYTES, &save.size, 0));
    MUST(stance_restore(hero, snapshot.data, snapshot.size, 0));
    printf("restored to %" PRId64 "\n", stance_clock(hero));
    MUST(stance_load_save(hero, save.data, save.size, STANCE_SAVE_ANY_CHART));
    print_instance(hero);
    MUST(stance_group_destroy(group));
}

static void set_inputs(stance_instance hero)
{
    stance_value three = stance_int(3);
    MUST(stance_set_bool(hero, ID("moving"), true));
    MUST(stance_set_int(hero, ID("i"), 4));
    MUST(stance_set_float(hero, ID("x"), 0.5F));
    MUST(stance_set_duration(hero, ID("d"), STANCE_MILLISECOND));
    MUST(stance_set_enum(hero, ID("held"), ID("bow")));
    MUST(stance_set(hero, ID("j"), &three));
    print_inputs(hero);
    MUST(stance_set_bool_column(hero.group, ID("moving"), 0, &(bool){false}, 1, 0));
    MUST(stance_set_int_column(hero.group, ID("i"), 0, &(int32_t){5}, 1, 0));
    MUST(stance_set_float_column(hero.group, ID("x"), 0, &(float){2.5F}, 1, 0));
    MUST(stance_set_duration_column(hero.group, ID("d"), 0, &(stance_time){STANCE_SECOND}, 1, 0));
    MUST(stance_set_enum_column(hero.group, ID("held"), 0, &(stance_id){ID("sword")}, 1, 0));
    print_inputs(hero);
}

static bool is_moving(void *user, void *context)
{
    return user == context;
}

static void count_text(const char *text, size_t length, void *total)
{
    (void)text;
    *(size_t *)total += length;
}

static void play_afresh(const stance_chart *chart)
{
    static bytes snapshot;
    size_t recorded = 0;
    stance_group *group = stance_group_create(chart, NULL, NULL);
    stance_instance hero = stance_spawn(group, NULL);
    MUST(stance_record(hero, count_text, &recorded));
    MUST(stance_set_user(hero, &hero));
    MUST(stance_set_seed(hero, 11));
    MUST(stance_set_time_scale(hero, 0.5F));
    set_inputs(hero);
    MUST(stance_bind_predicate(group, "moving", is_moving, &hero));
    MUST(stance_send(hero, ID("hit"), (stance_value[]){stance_int(3), stance_enum(ID("bow"))}, 2));
    MUST(stance_tick_instance(hero, stance_frames(12, 60)));
    MUST(stance_group_snapshot(group, snapshot.data, MOST_BYTES, &snapshot.size, STANCE_SNAPSHOT_TRUSTED));
    MUST(stance_despawn(hero));
    for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
        print_report(&report, NULL);
    printf("alive %d recorded %d\n", stance_alive(hero), recorded > 0);
    MUST(stance_group_restore(group, snapshot.data, snapshot.size, STANCE_SNAPSHOT_TRUSTED));
    MUST(stance_group_reload(group, chart));
    stance_stats stats;
    MUST(stance_group_stats(group, &stats, sizeof stats));
    printf("instances %" PRIu32 " own user %d\n", stats.instances,
           stance_user(stance_instance_at(group, 0)) == &hero);
    print_instance(hero);
    MUST(stance_group_destroy(group));
}

static void describe(const stance_chart *chart)
{
    stance_item item;
    MUST(stance_chart_item(chart, STANCE_ITEM_MOTION,
                           stance_chart_find(chart, STANCE_ITEM_MOTION, ID("leap")), &item, sizeof item));
    printf("%" PRIu32 " fps, %" PRIu32 " states; %s #%" PRIx64 " lasts %" PRId64 " in %" PRIu32 " frames\n",
           stance_chart_fps(chart), stance_chart_count(chart, STANCE_ITEM_STATE), item.name, item.id,
           item.length, item.count);
}

// The source must keep compiling to a chart that does the same.
static void compile(void)
{
    stance_compilation *result;
    stance_chart *chart = stance_compile_file("version1.chart", NULL, &result);
    size_t size;
    MUST(stance_compilation_status(result));
    printf("compiled %d, with %s\n", stance_compilation_table(result, &size) != NULL,
           stance_compilation_file(result, 1));
    stance_compilation_destroy(result);
    describe(chart);
    play_afresh(chart);
    stance_chart_destroy(chart);

    const char *text = "chart c { when true -> nowhere }";
    stance_compile_options options = {.size = sizeof options, .name = "mod.chart"};
    stance_diagnostic first;
    stance_compile_memory(text, strlen(text), &options, &result);
    if (stance_compilation_diagnostics(result, &first, 1, sizeof first) && *stance_compilation_text(result))
        printf("%s:%" PRIu32 ":%" PRIu32 " %s\n", first.file, first.line, first.column, first.code);
    stance_compilation_destroy(result);
}

static void pose_a_leg(void)
{
    const stance_rig_gait gait = {{0, 38}, {16, 7}, -7, 200};
    const stance_rig_wall floor = {{-50, 30}, {50, 30}};
    stance_rig_contact contact = {{0, 0}, {0, 0}, 0, 0};
    stance_rig_limb leg;
    stance_rig_mixer thigh = {{0}};
    bool touches =
             stance_rig_nearest_wall(stance_rig_gait_target(&gait, 0.125F, 100), 10, &floor, 1, &contact),
         reaches = stance_rig_reach((stance_rig_vector){0, 0}, contact.point, 20, 20,
                                    STANCE_RIG_BEND_POSITIVE, &leg);
    stance_rig_mix(&thigh, leg.upper_degrees, 0.5F);
    printf("touches %d reaches %d thigh %.3f\n", touches, reaches, stance_rig_flush(&thigh, 90));
}

int main(void)
{
    static bytes table;
    stance_error error;
    read_file("version1.chartb", &table);
    stance_chart *chart = stance_chart_load(table.data, table.size, NULL, &error);
    MUST(error.status);
    describe(chart);
    continue_the_save(chart);
    stance_chart_destroy(chart);
    compile();
    pose_a_leg();
    return strcmp(stance_version(), STANCE_VERSION) != 0;
}
