// Draws a debug overlay from the runtime's introspection, and the game's notices.
#include "overlay.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 24, MOST_ROWS = 30, LABEL_SIZE = 25, DETAIL_SIZE = 16 };
enum { PADDING = 12, PANEL_CORNER = 38, PANEL_WIDTH = 340, GAP = 8 };

typedef struct row {
    char label[LABEL_SIZE], detail[DETAIL_SIZE];
    color paint;
    float bar; // from 0 to 1
} row;

typedef struct panel {
    row rows[MOST_ROWS + 1]; // the last takes whatever does not fit
    int count;
} panel;

static row *add_row(panel *list, color paint)
{
    row *added = &list->rows[list->count];
    list->count += list->count < MOST_ROWS;
    *added = (row){.paint = paint};
    return added;
}

static void list_states(panel *list, stance_instance instance)
{
    stance_item states[MOST_LISTED];
    size_t count = stance_active_states(instance, states, MOST_LISTED, sizeof *states);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        if (!(states[i].flags & STANCE_IS_LEAF))
            continue;
        row *state = add_row(list, GREEN);
        stance_chart_path(stance_group_chart(instance.group), states[i].index, state->label, LABEL_SIZE);
        snprintf(state->detail, DETAIL_SIZE, "%.2f s",
                 stance_to_seconds(stance_elapsed(instance, states[i].id)));
    }
}

static void list_pose(panel *list, stance_instance instance)
{
    stance_sample samples[MOST_LISTED];
    size_t count = stance_pose(instance, samples, MOST_LISTED, sizeof *samples);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        row *clip = add_row(list, CYAN);
        snprintf(clip->label, LABEL_SIZE, "%.10s: %.12s", samples[i].layer_name, samples[i].clip_name);
        snprintf(clip->detail, DETAIL_SIZE, "weight %.2f", samples[i].weight);
        clip->bar = (float)samples[i].phase;
    }
}

static void list_timers(panel *list, stance_instance instance)
{
    stance_timer timers[MOST_LISTED];
    size_t count = stance_timers(instance, timers, MOST_LISTED, sizeof *timers);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        row *timer = add_row(list, AMBER);
        snprintf(timer->label, LABEL_SIZE, "%s, line %u", timers[i].repeats ? "every" : "after",
                 (unsigned)timers[i].line);
        snprintf(timer->detail, DETAIL_SIZE, "in %.2f s", stance_to_seconds(timers[i].left));
    }
}

static void describe_value(char *text, const stance_chart *chart, const stance_item *item, stance_value value)
{
    if (value.type == STANCE_BOOL)
        snprintf(text, DETAIL_SIZE, "%s", value.as.boolean ? "true" : "false");
    else if (value.type == STANCE_INT)
        snprintf(text, DETAIL_SIZE, "%d", (int)value.as.integer);
    else if (value.type == STANCE_FLOAT)
        snprintf(text, DETAIL_SIZE, "%.4g", value.as.real);
    else if (value.type == STANCE_DURATION)
        snprintf(text, DETAIL_SIZE, "%.4g s", stance_to_seconds(value.as.duration));
    stance_item member;
    for (uint32_t i = 0; value.type == STANCE_ENUM && i < item->count; i++)
        if (!stance_chart_item(chart, STANCE_ITEM_MEMBER, item->first + i, &member, sizeof member) &&
            member.id == value.as.member)
            snprintf(text, DETAIL_SIZE, "%s", member.name);
}

static void list_values(panel *list, stance_instance instance)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_item item;
    stance_value value;
    for (uint32_t i = 0; !stance_chart_item(chart, STANCE_ITEM_VALUE, i, &item, sizeof item); i++) {
        row *named = add_row(list, GREY);
        snprintf(named->label, LABEL_SIZE, "%s", item.name);
        if (stance_get(instance, item.id, &value) == STANCE_OK)
            describe_value(named->detail, chart, &item, value);
    }
}

static float width_of(const char *text)
{
    return (float)(strlen(text) * LETTER_WIDTH);
}

void draw_overlay(canvas *picture, const char *title, stance_instance instance)
{
    // The lists whose lengths change come last, so that the others stay in place.
    panel list = {0};
    row *head = add_row(&list, WHITE);
    snprintf(head->label, LABEL_SIZE, "%s", title);
    snprintf(head->detail, DETAIL_SIZE, "%s", stance_time_scale(instance) == 0 ? "hit-stop" : "");
    list_states(&list, instance);
    list_values(&list, instance);
    list_pose(&list, instance);
    list_timers(&list, instance);

    const float inner_width = PANEL_WIDTH - 2 * PADDING;
    vector at = xy(PANEL_CORNER + PADDING, PANEL_CORNER + PADDING);
    draw_box(picture, xy(PANEL_CORNER, PANEL_CORNER),
             xy(PANEL_WIDTH, (float)(list.count * LINE_HEIGHT + 2 * PADDING + 3 * GAP)), 0x060914, 0.85F);
    for (const row *each = list.rows; each < list.rows + list.count; each++, at.y += LINE_HEIGHT) {
        if (each > list.rows && each->paint != each[-1].paint)
            at.y += GAP;
        draw_box(picture, at, xy(inner_width * each->bar, LINE_HEIGHT - 1), each->paint, 0.16F);
        draw_text(picture, at, each->label, each->paint);
        draw_text(picture, plus(at, xy(inner_width - width_of(each->detail), 0)), each->detail, each->paint);
    }
}

// Long lines are folded, since a path can fill one before its message starts.
void draw_errors(canvas *picture, const char *errors)
{
    enum {
        MOST_LINES = 12,
        WIDTH = CANVAS_WIDTH - 2 * PANEL_CORNER,
        COLUMNS = (WIDTH - 2 * PADDING) / LETTER_WIDTH
    };
    char lines[MOST_LINES][COLUMNS + 1];
    int count = 0;
    for (; *errors && count < MOST_LINES; count++) {
        snprintf(lines[count], sizeof *lines, "%.*s", (int)strcspn(errors, "\n"), errors);
        errors += strlen(lines[count]);
        errors += *errors == '\n';
    }
    vector at = xy(PANEL_CORNER, PANEL_CORNER);
    draw_box(picture, at, xy(WIDTH, (float)((count + 1) * LINE_HEIGHT + 2 * PADDING + GAP)), 0x2B0F1A, 0.97F);
    draw_box(picture, at, xy(WIDTH, 3), RED, 1);
    at = plus(at, xy(PADDING, PADDING));
    draw_text(picture, at, "The chart has errors. The game goes on without this version.", RED);
    for (int i = 0; i < count; i++)
        draw_text(picture, plus(at, xy(0, (float)((i + 1) * LINE_HEIGHT + GAP))), lines[i], WHITE);
}

void draw_help(canvas *picture, const char *help)
{
    enum { HEIGHT = 44 };
    draw_box(picture, xy(0, CANVAS_HEIGHT - HEIGHT), xy(CANVAS_WIDTH, HEIGHT), NIGHT, 0.94F);
    vector at = xy(PANEL_CORNER, CANVAS_HEIGHT - HEIGHT + PADDING);
    for (color paint = GREY; *help; help++) {
        if (*help == '[' || *help == ']')
            paint = *help == '[' ? AMBER : GREY;
        else
            at = draw_text(picture, at, (const char[]){*help, '\0'}, paint);
    }
}

void draw_banner(canvas *picture, const char *text, color paint, float share)
{
    const vector size = {240, 40}, corner = {CANVAS_WIDTH - PANEL_CORNER - size.x, CANVAS_HEIGHT - 42};
    draw_box(picture, corner, size, paint, 0.15F);
    draw_box(picture, plus(corner, xy(0, size.y - 3)), xy(size.x * share, 3), paint, 1);
    draw_text(picture, plus(corner, xy(floorf((size.x - width_of(text)) / 2), 9)), text, paint);
}
