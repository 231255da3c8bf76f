// Checks the curves and travels of a clip.
#include "model/checker.h"

#include "base/number.h"

#include <stdlib.h>

static const char *word_for(const model_track *track)
{
    return track->is_travel ? "travel" : "curve";
}

static void add_key(const timeline *line, const syntax_position *written, model_track *track)
{
    checker *check = line->check;
    const model_expression *value = check_expression(check, written->key_value, type_of(MODEL_FLOAT),
                                                     ALLOWED_IN_CONSTANT, "a key's value");
    model_key key = {.value = value->constant.real};
    if (!find_time(line, written, true, &key.time))
        return;
    int64_t before = track->keys.count ? track->keys.items[track->keys.count - 1].time : -1;
    if (key.time > before) {
        ARRAY_APPEND(check->memory, &track->keys, key);
        return;
    }
    diagnostic *error = checker_error(check, CODE_BAD_CLIP, written->span,
                                      "each key of a %s must be later than the one before", word_for(track));
    diagnostic_help(check->problems, error, "in '%s' this one is at %s, and the one before at %s", line->name,
                    number_duration(key.time).text, number_duration(before).text);
}

void check_track_names(checker *check, const syntax_mark *body)
{
    name_map seen = {0};
    for (const syntax_mark *mark = body; mark; mark = mark->next) {
        if (mark->kind != MARK_CURVE && mark->kind != MARK_TRAVEL)
            continue;
        if (name_map_find(&seen, mark->kind, mark->name->text) != NAME_MISSING) {
            diagnostic *error = checker_error(check, CODE_DUPLICATE_NAME, mark->name->span,
                                              "'%s' is already given in these braces", mark->name->text);
            diagnostic_help(check->problems, error, "put all its keys in one list");
        }
        name_map_set(check->memory, &seen, mark->kind, mark->name->text, 0);
    }
}

void add_track(const timeline *line, const syntax_mark *written)
{
    checker *check = line->check;
    model_track track = {written->kind == MARK_TRAVEL,
                         model_find(check->chart, symbol_kind_of_mark(written), written->name->text)->id,
                         .span = written->name->span};
    for (const syntax_position *next = written->positions; next && !checker_stopped(check); next = next->next)
        add_key(line, next, &track);
    if (track.keys.count)
        ARRAY_APPEND(check->memory, &line->clip->tracks, track);
}

static int compare_names(const model_track *a, const model_track *b)
{
    return a->is_travel != b->is_travel ? a->is_travel - b->is_travel : (a->id > b->id) - (a->id < b->id);
}

static int compare_tracks(const void *first, const void *second)
{
    const model_track *a = *(const model_track *const *)first;
    const model_track *b = *(const model_track *const *)second;
    int order = compare_names(a, b);
    return order ? order : (a > b) - (a < b);
}

void order_tracks(const timeline *line)
{
    arena *memory = line->check->memory;
    size_t count = line->clip->tracks.count;
    if (count < 2)
        return;
    const model_track *added = arena_copy(memory, line->clip->tracks.items, count * sizeof *added);
    const model_track **sorted = ARENA_ARRAY(memory, const model_track *, count);
    if (!added || !sorted)
        return;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &added[i];
    qsort((void *)sorted, count, sizeof *sorted, compare_tracks);
    line->clip->tracks.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || compare_names(sorted[i], sorted[i + 1]) != 0)
            line->clip->tracks.items[line->clip->tracks.count++] = *sorted[i];
    }
}
