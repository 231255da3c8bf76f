// Drives an instance by a random script.
#include "support/random_player.h"

enum { PLAYER_SEED = 7, CUT_PERCENT = 70 };

static stance_status set_by_type(stance_instance instance, stance_id input, const stance_value *value)
{
    switch (value->type) {
    case STANCE_BOOL:
        return stance_set_bool(instance, input, value->as.boolean);
    case STANCE_INT:
        return stance_set_int(instance, input, value->as.integer);
    case STANCE_FLOAT:
        return stance_set_float(instance, input, value->as.real);
    case STANCE_DURATION:
        return stance_set_duration(instance, input, value->as.duration);
    default:
        return stance_set_enum(instance, input, value->as.member);
    }
}

stance_status random_apply(stance_instance instance, const random_step *step)
{
    if (!step->id)
        return STANCE_OK;
    if (step->kind == RANDOM_SEND)
        return stance_send(instance, step->id, step->values, step->value_count);
    return (step->uses_typed_setter ? set_by_type : stance_set)(instance, step->id, step->values);
}

stance_status set_column_of_type(stance_group *group, const stance_item *input, uint32_t first_slot,
                                 const void *rows, size_t count, size_t stride)
{
    switch (input->type) {
    case STANCE_BOOL:
        return stance_set_bool_column(group, input->id, first_slot, rows, count, stride);
    case STANCE_INT:
        return stance_set_int_column(group, input->id, first_slot, rows, count, stride);
    case STANCE_FLOAT:
        return stance_set_float_column(group, input->id, first_slot, rows, count, stride);
    case STANCE_DURATION:
        return stance_set_duration_column(group, input->id, first_slot, rows, count, stride);
    default:
        return stance_set_enum_column(group, input->id, first_slot, rows, count, stride);
    }
}

uint32_t random_report_kinds(random_source *random)
{
    static const uint32_t sets[] = {PLAYER_EVERY_REPORT,    PLAYER_EVERY_REPORT,
                                    STANCE_REPORTS_DEFAULT, STANCE_REPORTS_DEFAULT,
                                    STANCE_REPORTS_NONE,    STANCE_REPORTS(STANCE_REPORT_PLAY)};
    return RANDOM_ITEM(random, sets);
}

void player_open(random_player *player, const stance_chart *chart, uint32_t group_flags, uint32_t reports)
{
    *player = (random_player){0};
    transcript_open(&player->log);
    stance_group_options options = {.size = sizeof options,
                                    .flags = group_flags,
                                    .reports = reports,
                                    .on_report = transcript_add_report,
                                    .context = &player->log};
    player->group = stance_group_create(chart, &options, NULL);
    player->instance = stance_spawn(player->group, NULL);
    REQUIRE(stance_set_seed(player->instance, PLAYER_SEED) == STANCE_OK);
}

static bool tick_once(random_player *player, stance_time length)
{
    stance_status status = stance_tick(player->group, length);
    if (status == STANCE_ERROR_LIMIT && player->may_run_out_of_time)
        return false;
    REQUIRE(status == STANCE_OK || status == STANCE_ERROR_LOOP || status == STANCE_ERROR_NEVER);
    player->has_looped |= status == STANCE_ERROR_LOOP;
    const stance_chart *chart = stance_group_chart(player->group);
    for (uint32_t i = 0; i < stance_chart_count(chart, STANCE_ITEM_TRAVEL); i++) {
        double step = stance_travel(player->instance, chart_item_at(chart, STANCE_ITEM_TRAVEL, i).id);
        player->travelled += step;
        player->distance += step < 0 ? -step : step;
    }
    return true;
}

// A cut falls anywhere, or on or just before a round time, where things tend to be due.
static stance_time pick_cut(random_source *random, stance_time length)
{
    stance_time cut = (stance_time)(random_next(random) % (uint64_t)(length + 1));
    if (random_chance(random, 50))
        cut -= cut % (25 * STANCE_MILLISECOND);
    return cut > 0 && random_chance(random, 20) ? cut - 1 : cut;
}

void player_tick(random_player *player, stance_time length)
{
    while (player->cuts.state && random_chance(&player->cuts, CUT_PERCENT)) {
        stance_time cut = pick_cut(&player->cuts, length);
        tick_once(player, cut);
        length -= cut;
    }
    require_legal_states(player->instance, tick_once(player, length));
    transcript_add_state(&player->log, player->instance);
}

void player_play(random_player *player, const random_script *script, int first, int end)
{
    for (const random_step *step = script->steps + first; step < script->steps + end; step++) {
        if (step->kind == RANDOM_TICK)
            player_tick(player, step->values[0].as.duration);
        else
            REQUIRE(random_apply(player->instance, step) == STANCE_OK);
    }
}

void player_despawn(random_player *player)
{
    REQUIRE(stance_despawn(player->instance) == STANCE_OK);
    require_windows_closed(&player->log);
}

void player_close(random_player *player)
{
    REQUIRE(stance_group_destroy(player->group) == STANCE_OK);
    transcript_close(&player->log);
}
