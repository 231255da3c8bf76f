// Drives one instance by a random script, and logs its reports and its state to the last bit.
#include "support/random_player.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 64, MAX_TIMERS = 64, PLAYER_SEED = 7, CUT_PERCENT = 70 };

void transcript_open(transcript *log)
{
    *log = (transcript){0};
    log->out = open_memstream(&log->text, &log->size);
    if (!log->out)
        abort();
}

const char *transcript_text(transcript *log)
{
    if (fflush(log->out) != 0)
        abort();
    return log->text;
}

void transcript_close(transcript *log)
{
    fclose(log->out);
    free(log->text);
}

static void add_value(transcript *log, const stance_value *value)
{
    if (value->type == STANCE_FLOAT)
        fprintf(log->out, " %a", (double)value->as.real);
    else if (value->type == STANCE_DURATION)
        fprintf(log->out, " %" PRId64, value->as.duration);
    else if (value->type == STANCE_ENUM)
        fprintf(log->out, " %" PRIx64, value->as.member);
    else
        fprintf(log->out, " %d", value->type == STANCE_BOOL ? value->as.boolean : value->as.integer);
}

void transcript_add_report(transcript *log, const stance_report *report)
{
    static const char *const words[] = {"play", "stop",  "emit",  "marker", "open",       "close", "finish",
                                        "done", "error", "enter", "exit",   "transition", "rate",  "despawn"};
    fprintf(log->out, "%" PRId64 " %s %s %s", report->time, words[report->kind], report->layer_name,
            report->name);
    if (report->kind <= STANCE_REPORT_STOP || report->kind == STANCE_REPORT_RATE)
        fprintf(log->out, " after %" PRIx64 " fade %" PRId64 " start %" PRId64 " rate %a", report->previous,
                report->fade, report->start, report->rate);
    for (uint32_t i = 0; i < report->argument_count; i++)
        add_value(log, &report->arguments[i]);
    fputc('\n', log->out);
}

static void add_states_and_values(transcript *log, stance_instance instance)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_item item;
    fprintf(log->out, "%" PRId64 " state", stance_clock(instance));
    for (uint32_t i = 0; stance_chart_item(chart, STANCE_ITEM_STATE, i, &item, sizeof item) == STANCE_OK;
         i++) {
        if ((item.flags & STANCE_IS_LEAF) && stance_in(instance, item.id))
            fprintf(log->out, " %s", item.name);
    }
    for (uint32_t i = 0; stance_chart_item(chart, STANCE_ITEM_VALUE, i, &item, sizeof item) == STANCE_OK;
         i++) {
        stance_value value;
        if ((item.flags & (STANCE_IS_VAR | STANCE_IS_FACING)) &&
            stance_get(instance, item.id, &value) == STANCE_OK)
            add_value(log, &value);
    }
}

void transcript_add_state(transcript *log, stance_instance instance)
{
    add_states_and_values(log, instance);
    stance_timer timers[MAX_TIMERS];
    size_t count = stance_timers(instance, timers, MAX_TIMERS, sizeof *timers);
    for (size_t i = 0; i < count && i < MAX_TIMERS; i++)
        fprintf(log->out, " timer %" PRId64, timers[i].left);
    fputc('\n', log->out);

    stance_sample samples[MAX_SAMPLES];
    count = stance_pose(instance, samples, MAX_SAMPLES, sizeof *samples);
    for (const stance_sample *it = samples; it < samples + count && it < samples + MAX_SAMPLES; it++)
        fprintf(log->out, "pose %s %s at %" PRId64 " phase %a rate %a weight %a frame %u cycles %u\n",
                it->layer_name, it->clip_name, it->time, it->phase, it->rate, it->weight, it->frame,
                it->cycles);
}

stance_value random_value_for_game(random_value value)
{
    static const char *const members[] = {"sword", "bow", "staff"};
    switch (value.type) {
    case RANDOM_BOOL:
        return stance_bool(value.number != 0);
    case RANDOM_INT:
        return stance_int((int32_t)value.number);
    case RANDOM_FLOAT:
        return stance_float((float)value.number / 100);
    case RANDOM_DURATION:
        return stance_duration(value.number);
    default:
        return stance_enum(stance_id_of(members[value.number]));
    }
}

stance_status random_apply(stance_instance instance, const random_step *step)
{
    stance_value values[RANDOM_MAX_ARGUMENTS];
    for (int i = 0; i < RANDOM_MAX_ARGUMENTS; i++)
        values[i] = random_value_for_game(step->values[i]);
    if (step->kind == RANDOM_SET)
        return stance_set(instance, stance_id_of(step->name), values);
    return stance_send(instance, stance_id_of(step->name), values, (size_t)step->value_count);
}

static void hear(const stance_report *report, void *log)
{
    transcript_add_report(log, report);
}

void player_open(random_player *player, const stance_chart *chart, uint32_t group_flags, uint32_t reports)
{
    *player = (random_player){0};
    transcript_open(&player->log);
    stance_group_options options = {.size = sizeof options,
                                    .flags = group_flags,
                                    .reports = reports,
                                    .on_report = hear,
                                    .context = &player->log};
    player->group = stance_group_create(chart, &options, NULL);
    player->instance = stance_spawn(player->group, NULL);
    player->has_failed = stance_set_seed(player->instance, PLAYER_SEED) != STANCE_OK;
}

static void tick_once(random_player *player, stance_time length)
{
    stance_status status = stance_tick(player->group, length);
    player->has_looped |= status == STANCE_ERROR_LOOP;
    player->has_failed |= status != STANCE_OK && status != STANCE_ERROR_LOOP;
}

// A cut falls anywhere, or on or just before a round time, where things tend to be due.
static stance_time pick_cut(random_source *random, stance_time length)
{
    stance_time cut = (stance_time)(random_next(random) % (uint64_t)(length + 1));
    if (random_chance(random, 50))
        cut -= cut % (25 * STANCE_MILLISECOND);
    return cut > 0 && random_chance(random, 20) ? cut - 1 : cut;
}

static void tick(random_player *player, stance_time length)
{
    while (player->cuts.state && random_chance(&player->cuts, CUT_PERCENT)) {
        stance_time cut = pick_cut(&player->cuts, length);
        tick_once(player, cut);
        length -= cut;
    }
    tick_once(player, length);
    transcript_add_state(&player->log, player->instance);
}

void player_play(random_player *player, const random_script *script, int first, int end)
{
    for (const random_step *step = script->steps + first; step < script->steps + end; step++) {
        if (step->kind == RANDOM_TICK)
            tick(player, step->values[0].number);
        else
            player->has_failed |= random_apply(player->instance, step) != STANCE_OK;
    }
}

void player_close(random_player *player)
{
    stance_group_destroy(player->group);
    transcript_close(&player->log);
}
