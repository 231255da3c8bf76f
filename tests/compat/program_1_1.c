// A program written against Stance 1.1 that calls each function which that release added to
// <stance/stance.h>. It is never edited to suit a later version: it must keep compiling, and keep printing
// program_1_1.txt. It runs in this folder.
#include <stance/stance.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define ID(name) stance_id_of(name)
#define MUST(call) must(call, #call)

enum { MOST_BYTES = 16384, MOST_ITEMS = 32 };

typedef struct bytes {
    unsigned char data[MOST_BYTES];
    size_t size;
} bytes;

static void must(stance_status status, const char *call)
{
    if (status != STANCE_OK) {
        fprintf(stderr, "%s: %s\n", call, stance_status_message(status));
        exit(1);
    }
}

static const bytes *file_named(const char *path)
{
    static bytes content;
    FILE *file = fopen(path, "rb");
    content.size = file ? fread(content.data, 1, MOST_BYTES, file) : 0;
    must(file && fclose(file) == 0 ? STANCE_OK : STANCE_ERROR_NAME, path);
    return &content;
}

static void print_reports(stance_group *group)
{
    const stance_report *reports;
    size_t count;
    MUST(stance_borrow_reports(group, &reports, &count, sizeof *reports));
    for (const stance_report *it = reports; it < reports + count; it++) {
        printf("%" PRId64 " slot %" PRIu32 " kind %" PRIu32 " '%s' '%s'", it->time,
               stance_handle_slot(it->handle), it->kind, it->layer_name, it->name);
        if (it->kind == STANCE_REPORT_PLAY || it->kind == STANCE_REPORT_RATE)
            printf(" start %.4f rate %.4f flags %" PRIx32, stance_to_seconds(it->start), it->rate, it->flags);
        if (it->kind == STANCE_REPORT_LOST)
            printf(" item %" PRIu32, it->item_kind);
        putchar('\n');
    }
}

static void print_states(stance_group *group, stance_handle hero)
{
    stance_item states[MOST_ITEMS];
    stance_timer timers[MOST_ITEMS];
    stance_held_event held[MOST_ITEMS];
    stance_value hp;
    for (size_t i = 0; i < stance_handle_active_states(group, hero, states, MOST_ITEMS, sizeof *states); i++)
        printf("in '%s' for %" PRId64 "\n", states[i].name, stance_handle_elapsed(group, hero, states[i].id));
    for (size_t i = 0; i < stance_handle_timers(group, hero, timers, MOST_ITEMS, sizeof *timers); i++)
        printf("timer of line %" PRIu32 " in %" PRId64 "\n", timers[i].line, timers[i].left);
    for (size_t i = 0; i < stance_handle_held_events(group, hero, held, MOST_ITEMS, sizeof *held); i++)
        printf("holds %s for %" PRId64 "\n", held[i].name, held[i].left);
    MUST(stance_handle_get(group, hero, ID("hp"), &hp));
    printf("clock %" PRId64 " scale %g done %d going %d hp %" PRId32 " cooldown %" PRId64 "\n",
           stance_handle_clock(group, hero), stance_handle_time_scale(group, hero),
           stance_handle_done(group, hero), stance_handle_in(group, hero, ID("alive.legs.active.going")),
           hp.as.integer, stance_handle_timer_left(group, hero, ID("cooldown")));
}

static void print_pose(stance_group *group, stance_handle hero)
{
    stance_sample samples[MOST_ITEMS];
    for (size_t i = 0; i < stance_handle_pose(group, hero, samples, MOST_ITEMS, sizeof *samples); i++)
        printf("pose %s %s at %.4f rate %.3f cycles %" PRIu32 " weight %.3f flags %" PRIx32 "\n",
               samples[i].layer_name, samples[i].clip_name, samples[i].phase, samples[i].rate,
               samples[i].cycles, samples[i].weight, samples[i].flags);
}

static void print_playback(stance_group *group, stance_handle hero)
{
    float x, y;
    print_pose(group, hero);
    MUST(stance_handle_get_blend_point(group, hero, ID("move"), &x, &y));
    printf(
        "point %g %g finished %d progress %.3f remaining %.4f move %d hitbox %d %d grip %.4f forward %.4f\n",
        x, y, stance_handle_finished(group, hero, ID("arms")),
        stance_handle_progress(group, hero, ID("legs")),
        stance_to_seconds(stance_handle_remaining(group, hero, ID("tail"))),
        stance_handle_playing(group, hero, ID("move")), stance_handle_during(group, hero, ID("hitbox")),
        stance_handle_layer_during(group, hero, ID("legs"), ID("hitbox")),
        stance_handle_curve(group, hero, ID("grip")), stance_handle_travel(group, hero, ID("forward")));
}

// This save and the next use every part of their format between them.
static void continue_the_save(stance_group *group)
{
    static bytes snapshot, again;
    const bytes *save = file_named("version2.save");
    stance_handle hero = stance_handle_spawn(group, NULL);
    MUST(stance_handle_load_save(group, hero, save->data, save->size, 0));
    print_states(group, hero);
    print_playback(group, hero);
    MUST(stance_handle_snapshot(group, hero, snapshot.data, MOST_BYTES, &snapshot.size, 0));
    for (int i = 0; i < 2; i++) {
        MUST(stance_handle_tick_instance(group, hero, i ? STANCE_SECOND : 100 * STANCE_MILLISECOND));
        print_reports(group);
        print_playback(group, hero);
    }
    MUST(stance_handle_save(group, hero, again.data, MOST_BYTES, &again.size, 0));
    MUST(stance_handle_restore(group, hero, snapshot.data, snapshot.size, 0));
    printf("restored to %" PRId64 "\n", stance_handle_clock(group, hero));
    MUST(stance_handle_load_save(group, hero, again.data, again.size, 0));
    print_states(group, hero);
}

static void continue_the_moving_save(const char *table_name, const stance_group_options *options)
{
    const bytes *table = file_named(table_name);
    stance_chart *chart = stance_chart_load(table->data, table->size, NULL, NULL);
    stance_group *group = stance_group_create(chart, options, NULL);
    stance_handle porter = stance_handle_spawn(group, NULL);
    const bytes *save = file_named("version2_moving.save");
    MUST(stance_handle_load_save(group, porter, save->data, save->size, 0));
    printf("in %s\n", table_name);
    print_pose(group, porter);
    MUST(stance_tick(group, 300 * STANCE_MILLISECOND));
    print_reports(group);
    print_pose(group, porter);
    MUST(stance_group_destroy(group));
    stance_chart_destroy(chart);
}

static bool has_user(void *user, void *context)
{
    (void)context;
    return user != NULL;
}

static void print_columns(stance_group *group, stance_instance hero)
{
    stance_compact_sample samples[MOST_ITEMS];
    float grip, forward;
    for (size_t i = 0; i < stance_group_compact_pose(group, hero.slot, 1, samples, MOST_ITEMS); i++)
        printf("slot %" PRIu32 " layer %u clip %u at %.4f weight %.3f\n", samples[i].slot,
               (unsigned)samples[i].layer_index, (unsigned)samples[i].clip_index, samples[i].phase,
               samples[i].weight);
    MUST(stance_group_curve(group, ID("grip"), hero.slot, &grip, 1, 0));
    MUST(stance_group_travel(group, ID("forward"), hero.slot, &forward, 1, 0));
    printf("grip %.4f %.4f forward %.4f %.4f remaining %.4f hitbox %d cooldown %" PRId64 "\n", grip,
           stance_curve(hero, ID("grip")), forward, stance_travel(hero, ID("forward")),
           stance_to_seconds(stance_remaining(hero, ID("arms"))),
           stance_layer_during(hero, ID("arms"), ID("hitbox")), stance_timer_left(hero, ID("cooldown")));
}

static void play_afresh(stance_group *group)
{
    static bytes snapshot;
    stance_value three = stance_float(3);
    stance_handle hero = stance_handle_spawn(group, NULL);
    MUST(stance_handle_set_user(group, hero, &three));
    MUST(stance_handle_set_seed(group, hero, 11));
    MUST(stance_handle_set_time_scale(group, hero, 0.5F));
    MUST(stance_handle_set_bool(group, hero, ID("moving"), false));
    MUST(stance_handle_set_int(group, hero, ID("x"), 2));
    MUST(stance_handle_set_float(group, hero, ID("x"), 2.5F));
    MUST(stance_handle_set(group, hero, ID("x"), &three));
    MUST(stance_handle_set_duration(group, hero, ID("e"), STANCE_SECOND));
    MUST(stance_handle_set_enum(group, hero, ID("held"), ID("bow")));
    MUST(stance_bind_batch_predicate(group, ID("moving"), NULL, NULL));
    MUST(stance_bind_predicate_id(group, ID("moving"), has_user, NULL));
    MUST(stance_handle_send(group, hero, ID("hit"), (stance_value[]){stance_int(3), stance_enum(ID("bow"))},
                            2));
    MUST(stance_handle_tick_instance(group, hero, stance_frames(12, 60)));
    print_columns(group, stance_instance_of(group, hero));

    uint32_t slot = 0;
    MUST(stance_group_snapshot(group, snapshot.data, MOST_BYTES, &snapshot.size, 0));
    MUST(stance_handle_despawn(group, hero));
    print_reports(group);
    printf("alive %d\n", stance_handle_alive(group, hero));
    MUST(stance_group_restore(group, snapshot.data, snapshot.size, 0));
    size_t count = stance_slots_without_user(group, &slot, 1);
    printf("without user %d same handle %d has user %d\n", (int)count, stance_handle_at(group, slot) == hero,
           stance_handle_user(group, hero) != NULL);
}

int main(void)
{
    stance_chart_options chart_options;
    stance_group_options options;
    stance_error error;
    stance_chart_options_init(&chart_options, sizeof chart_options);
    stance_group_options_init(&options, sizeof options);
    options.flags = STANCE_GROUP_CHECK_NEVER;
    options.reports = STANCE_REPORTS_DEFAULT | STANCE_REPORTS_EVENTS | STANCE_REPORTS(STANCE_REPORT_RATE) |
                      STANCE_REPORTS(STANCE_REPORT_DESPAWN) | STANCE_REPORTS(STANCE_REPORT_LOST);
    const bytes *table = file_named("version2.chartb");
    stance_chart *chart = stance_chart_load(table->data, table->size, &chart_options, &error);
    MUST(error.status);
    stance_group *group = stance_group_create(chart, &options, NULL);
    continue_the_save(group);
    play_afresh(group);
    MUST(stance_group_destroy(group));
    stance_chart_destroy(chart);
    continue_the_moving_save("version2_moving.chartb", &options);
    continue_the_moving_save("version2_moving.earlier.chartb", &options);
    return 0;
}
