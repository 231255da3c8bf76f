// A whole game in small: it runs, jumps and attacks for a second, and hears what to play.
#include <stance/stance.h>
#include <stdio.h>

#include "character_chart.h" // written by `stance build --header`, with the table from `--c`

typedef struct {
    float height;
} player;

static bool is_airborne(void *user, void *context)
{
    (void)context;
    return ((const player *)user)->height > 0;
}

static void hear(const stance_report *report, void *context)
{
    (void)context;
    const char *verb = report->kind == STANCE_REPORT_PLAY ? "play" : "signal";
    printf("%.3f s: %s %s\n", stance_to_seconds(report->time), verb, report->name);
}

int main(void)
{
    stance_chart *chart = stance_chart_load(character_table, character_table_size, NULL, NULL);
    stance_group_options options = {.size = sizeof options, .on_play = hear, .on_emit = hear};
    stance_group *heroes = stance_group_create(chart, &options, NULL);
    if (!heroes)
        return 1;
    stance_bind_predicate(heroes, "airborne", is_airborne, NULL);

    player me = {0};
    stance_instance hero = stance_spawn(heroes, &me);
    for (int frame = 0; frame < 60; frame++) {
        me.height = frame >= 30 && frame < 48 ? 1 : 0;
        stance_set_bool(hero, CHARACTER_PREDICATE_MOVING, frame >= 6);
        stance_set_bool(hero, CHARACTER_PREDICATE_ATTACKING, frame == 12);
        stance_tick(heroes, stance_frames(1, 60));
    }
    stance_group_destroy(heroes);
    stance_chart_destroy(chart);
    return 0;
}
