// Works out each clip's frames, stride, markers and windows, now that its length is known.
#include "model/checker.h"

#include "base/number.h"
#include "table/arithmetic.h"

#include <stdlib.h>

const model_expression *check_position(checker *check, const syntax_expression *written, unsigned allowed)
{
    const model_expression *value =
        check_expression(check, written, type_of(MODEL_BROKEN), allowed, "a position");
    if (is_number(value->type))
        return checker_convert(check, value, type_of(MODEL_FLOAT), "");
    if (is_broken(value) || value->type.kind == MODEL_DURATION)
        return value;
    diagnostic *error = checker_error(check, CODE_TYPE_MISMATCH, written->span,
                                      "a position must be a duration or a fraction, but this is %s",
                                      checker_describe(check, value->type));
    diagnostic_help(check->problems, error, "write it as in `200ms`, `40%%` or `frame 3`");
    return broken_expression();
}

// The frame after the last starts where the clip ends, which is a place for a window to end.
static bool find_frame(const timeline *line, const syntax_position *written, bool is_end, int64_t *time)
{
    checker *check = line->check;
    const model_clip *clip = line->clip;
    if (written->value->kind != EXPRESSION_INT || line->lost_frames)
        return false;
    int32_t number = written->value->integer;
    uint32_t frame = (uint32_t)number + (number < 0 ? clip->frame_count : 0);
    if (!clip->frame_count) {
        diagnostic *error =
            checker_error(check, CODE_BAD_CLIP, written->span, "'%s' has no frames", line->name);
        diagnostic_help(check->problems, error,
                        "give the clip `frames N`, or write a time such as `3f` or a percentage");
        return false;
    }
    if (frame >= clip->frame_count + is_end) {
        diagnostic *error = checker_error(check, CODE_OUT_OF_RANGE, written->span, "'%s' has no frame %d",
                                          line->name, (int)number);
        diagnostic_help(check->problems, error, "it has %u, from 0 to %u", (unsigned)clip->frame_count,
                        (unsigned)clip->frame_count - 1);
        return false;
    }
    bool is_listed = clip->frames && frame < clip->frame_count;
    *time = is_listed ? clip->frames[frame].start : table_frame_start(clip->length, frame, clip->frame_count);
    return true;
}

bool find_time(const timeline *line, const syntax_position *written, bool is_end, int64_t *time)
{
    checker *check = line->check;
    if (written->is_frame)
        return checker_spend(check, 1, written->span) && find_frame(line, written, is_end, time);
    const model_expression *value = check_position(check, written->value, ALLOWED_IN_CONSTANT);
    if (is_broken(value))
        return false;
    bool is_fraction = value->type.kind == MODEL_FLOAT;
    int64_t length = line->clip->length;
    *time = is_fraction ? table_scale_time(length, table_rate(value->constant.real), TABLE_RATE_ONE)
                        : value->constant.flicks;
    if (is_fraction ? table_rate(value->constant.real) < 0 : *time < 0)
        *time += length;
    if (*time >= 0 && *time <= length)
        return true;
    diagnostic *error = checker_error(check, CODE_OUT_OF_RANGE, written->span,
                                      "this position is outside '%s', which lasts %s", line->name,
                                      number_duration(length).text);
    if (written->value->kind == EXPRESSION_INT) {
        diagnostic_help(check->problems, error,
                        "a bare number is a fraction of the clip; write `%dms` or `frame %d`",
                        (int)written->value->integer, (int)written->value->integer);
    }
    return false;
}

static model_id id_of(const timeline *line, model_symbol_kind kind, const char *name)
{
    return model_find(line->check->chart, kind, name)->id;
}

static void add_window(const timeline *line, const syntax_mark *written)
{
    checker *check = line->check;
    model_mark window = {id_of(line, SYMBOL_WINDOW, written->name->text), .span = written->span};
    bool has_start = find_time(line, written->positions, false, &window.start);
    if (!find_time(line, written->positions->next, true, &window.end) || !has_start)
        return;
    if (window.start < window.end) {
        ARRAY_APPEND(check->memory, &line->clip->windows, window);
        return;
    }
    diagnostic *error = checker_error(check, CODE_BAD_CLIP,
                                      span_join(written->positions->span, written->positions->next->span),
                                      "the window '%s' must start before it ends", written->name->text);
    diagnostic_help(check->problems, error, "it starts at %s and ends at %s",
                    number_duration(window.start).text, number_duration(window.end).text);
}

static void add_markers(const timeline *line, const syntax_mark *written)
{
    model_mark marker = {.id = id_of(line, SYMBOL_MARKER, written->name->text)};
    bool is_sound = true;
    for (const syntax_position *next = written->positions; next && !checker_stopped(line->check);
         next = next->next) {
        if (!find_time(line, next, false, &marker.start)) {
            is_sound = false;
            continue;
        }
        if (is_sound)
            diagnostics_doubt_comma(line->check->problems, next->span);
        marker.end = marker.start;
        marker.span = next->span;
        ARRAY_APPEND(line->check->memory, &line->clip->markers, marker);
    }
}

// Under a new length, sprite frames stretch, and take their markers, windows and keys along. Without frames
// these keep their times.
static int64_t retimed(const timeline *line, const art_clip *art, int64_t time)
{
    return art->frames.count && art->length > 0 ? table_scale_time(time, line->clip->length, art->length)
                                                : time;
}

static bool fits(const timeline *line, const clip_draft *draft, const char *name, int64_t time)
{
    if (time > line->clip->length && draft->length) {
        checker_error(line->check, CODE_OUT_OF_RANGE, draft->length->span,
                      "'%s' is too short for its imported '%s', at %s", line->name, name,
                      number_duration(time).text);
    }
    return time <= line->clip->length;
}

// A track that a shorter length cuts ends with the value that it has there.
static void import_track(const timeline *line, const art_clip *art, const art_curve *curve, model_track track)
{
    arena *memory = line->check->memory;
    int64_t length = line->clip->length;
    track.id = id_of(line, track.is_travel ? SYMBOL_TRAVEL : SYMBOL_CURVE, curve->name);
    model_key before = {-1, curve->keys.items[0].value};
    for (size_t i = 0; i < curve->keys.count && before.time < length; i++) {
        model_key key = {retimed(line, art, curve->keys.items[i].position), curve->keys.items[i].value};
        if (key.time > length) {
            double share = (double)(length - before.time) / (double)(key.time - before.time);
            key = (model_key){length, (float)(before.value + share * ((double)key.value - before.value))};
        }
        // Shrinking can bring two keys to one time.
        track.keys.count -= track.keys.count && key.time == before.time;
        ARRAY_APPEND(memory, &track.keys, key);
        before = key;
    }
    ARRAY_APPEND(memory, &line->clip->tracks, track);
}

static void import_timeline(const timeline *line, const clip_draft *draft, span place)
{
    arena *memory = line->check->memory;
    const art_clip *art = draft->art;
    model_clip *clip = line->clip;
    clip->stride = art->stride;
    model_frame *frames = art->frames.count ? ARENA_ARRAY(memory, model_frame, art->frames.count) : NULL;
    for (size_t i = 0; frames && i < art->frames.count; i++)
        frames[clip->frame_count++] =
            (model_frame){retimed(line, art, art->frames.items[i].start), art->frames.items[i].number};
    clip->frames = frames;

    for (size_t i = 0; i < art->markers.count; i++) {
        const art_marker *marker = &art->markers.items[i];
        int64_t time = retimed(line, art, marker->position);
        if (fits(line, draft, marker->name, time))
            ARRAY_APPEND(memory, &clip->markers,
                         (model_mark){id_of(line, SYMBOL_MARKER, marker->name), time, time, place});
    }
    for (size_t i = 0; i < art->windows.count; i++) {
        const art_window *window = &art->windows.items[i];
        model_mark mark = {id_of(line, SYMBOL_WINDOW, window->name), retimed(line, art, window->start),
                           retimed(line, art, window->end), place};
        if (fits(line, draft, window->name, mark.end) && mark.start < mark.end)
            ARRAY_APPEND(memory, &clip->windows, mark);
    }
    for (size_t i = 0; i < art->curves.count; i++)
        import_track(line, art, &art->curves.items[i], (model_track){.span = place});
    for (size_t i = 0; i < art->travels.count; i++)
        import_track(line, art, &art->travels.items[i], (model_track){.is_travel = true, .span = place});
}

static int compare_windows(const void *first, const void *second)
{
    const model_mark *a = *(const model_mark *const *)first;
    const model_mark *b = *(const model_mark *const *)second;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : (a > b) - (a < b);
}

static void check_overlaps(const timeline *line)
{
    checker *check = line->check;
    size_t count = line->clip->windows.count;
    const model_mark **sorted = count > 1 ? ARENA_ARRAY(check->memory, const model_mark *, count) : NULL;
    if (!sorted)
        return;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &line->clip->windows.items[i];
    qsort(sorted, count, sizeof *sorted, compare_windows);
    for (size_t i = 1; i < count; i++) {
        const model_mark *a = sorted[i - 1];
        const model_mark *b = sorted[i];
        if (a->id != b->id || a->end <= b->start)
            continue;
        diagnostic *error = checker_error(check, CODE_BAD_CLIP, (a < b ? b : a)->span,
                                          "two windows named '%s' overlap in '%s'",
                                          check->chart->windows.items[a->id].name, line->name);
        diagnostic_help(check->problems, error, "join them, or give one another name");
        diagnostic_relate(check->problems, error, (a < b ? a : b)->span, "the other is here");
    }
}

static void check_options(timeline *line, const clip_draft *draft)
{
    checker *check = line->check;
    if (draft->frames) {
        line->lost_frames = !check_count(check, draft->frames, "`frames`");
        line->clip->frame_count = line->lost_frames ? 1 : (uint32_t)draft->frames->integer;
        line->clip->frames = NULL;
    }
    const model_expression *stride =
        check_expression(check, draft->stride, type_of(MODEL_FLOAT), ALLOWED_IN_CONSTANT, "`stride`");
    if (!stride || is_broken(stride))
        return;
    line->clip->stride = stride->constant.real;
    if (stride->constant.real <= 0)
        checker_error(check, CODE_OUT_OF_RANGE, draft->stride->span, "`stride` must be above 0");
}

static void add_mark(const timeline *line, const syntax_mark *written)
{
    if (written->kind == MARK_MARKER)
        add_markers(line, written);
    else if (written->kind == MARK_WINDOW)
        add_window(line, written);
    else
        add_track(line, written);
}

void check_timelines(checker *check)
{
    model *chart = check->building;
    check->lacks_frames = ARENA_ARRAY(check->memory, bool, chart->motions.count);
    for (size_t i = 0; i < check->drafts.count && !checker_stopped(check); i++) {
        const clip_draft *draft = &check->drafts.items[i];
        model_id id = chart->symbols.items[draft->symbol].id;
        if (id == MODEL_NONE)
            continue;
        model_motion *motion = &chart->motions.items[id];
        timeline line = {check, motion->name, .clip = &motion->clip};
        if (draft->art)
            import_timeline(&line, draft, motion->span);
        check_options(&line, draft);
        for (size_t j = 0;
             j < draft->marks.count && checker_spend_on_name(check, draft->marks.items[j]->name); j++)
            add_mark(&line, draft->marks.items[j]);
        order_tracks(&line);
        check_overlaps(&line);
        check->lacks_frames[id] = !motion->clip.frame_count;
    }
}
