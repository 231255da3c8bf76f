// Writes a random chart's clips, facing and blends.
#include "support/random_plan.h"

enum { BLEND_COUNT = 3, CLIPS_KEY = 100, BLENDS_KEY = 200, MAX_NODES = 4 };

typedef enum { BY_INDEX, BY_ONE_AXIS, BY_TWO_AXES } blend_shape;

static void write_clips(chart_writer *writer)
{
    // The first two clips declare every marker and window that the states may name.
    write_phrase(writer,
                 "clip c0 $length$looping frames 4$stride {\n"
                 "  marker m0 at frame 1, $late\n  window w0 $early..frame 3\n}\n"
                 "clip c1 $length$frames$stride { window w1 $early..$ending; marker m1 at $position }\n");
    for (int i = 2; i < CLIP_COUNT; i++) {
        fputs("clip ", writer->out);
        write_clip_name(writer, i);
        write_phrase(writer, " $length$looping$frames$stride {\n  $marks\n  $windows\n}\n");
    }
    if (random_chance(&writer->random, 15))
        write_phrase(writer, "clip \"c*\" { marker m2 at $position }\nclip c3 $length loop\n");
}

// Gives each clip the body that a phrase stands for.
static void add_to_clips(chart_writer *writer, const char *body)
{
    for (int i = 0; i < CLIP_COUNT; i++) {
        fputs("clip ", writer->out);
        write_clip_name(writer, i);
        write_phrase(writer, body);
    }
}

// Blends without a body, and the clips that they stand for.
static void write_named_blends(chart_writer *writer)
{
    int sectors = random_chance(&writer->random, 50) != writer_is_edited(writer, 20) ? 8 : 4;
    fprintf(writer->out, "facing heading by (x, y) sectors %d", sectors);
    write_phrase(writer, "$facing_option\n");
    for (int i = 0; i < sectors; i++) {
        fprintf(writer->out, "clip walk%d", i);
        write_phrase(writer, " $length loop$stride\n");
    }
    write_phrase(writer, "clip \"walk*\" { $marks; $windows }\n"
                         "clip carry_sword, carry_bow $length$looping { $windows }\n");
    if (writer_has(writer, RANDOM_SHORTHAND))
        write_phrase(writer, "clip limp0, limp3 $length loop$stride { $marks }\n$walk_and_limp\n"
                             "clip swing_bow, swing_staff $length$looping { $marks }\n$carry_and_swing\n");
    else
        write_phrase(writer, "blend walk by heading$blend_options\n"
                             "clip carry_staff $length$looping { $marks; $windows }\n"
                             "blend carry by $tool$blend_options\n");
}

static void write_nodes(chart_writer *writer, int blend, blend_shape shape, bool is_smooth)
{
    static const char *const line[] = {"1", "0", "2", "-1", "0.5", "4", "1.5"};
    static const char *const plane[] = {"(0, 0)", "(1, 0)",    "(0, 1)", "(-1, 0)",
                                        "(2, 2)", "(0.5, -1)", "(1, 1)"};
    const int place_count = sizeof line / sizeof *line;
    int place = random_below(&writer->random, place_count);
    int clip = random_below(&writer->random, CLIP_COUNT);
    int count = random_chance(&writer->random, 5) ? 1 : 2 + random_below(&writer->random, MAX_NODES - 1);
    for (int i = 0; i < count; i++) {
        bool is_blend = blend > 0 && random_chance(&writer->random, 25);
        fputs("  ", writer->out);
        if (is_blend)
            fprintf(writer->out, "mix%d", random_below(&writer->random, blend));
        else
            write_clip_name(writer, clip);
        if (shape != BY_INDEX)
            fprintf(writer->out, " at %s", shape == BY_ONE_AXIS ? line[place] : plane[place]);
        write_phrase(writer, is_smooth && !is_blend ? "$smooth_clip_options\n" : "$node_speed\n");
        place = (place + !random_chance(&writer->random, 4)) % place_count;
        clip = (clip + !random_chance(&writer->random, 4)) % CLIP_COUNT;
    }
}

static void write_blend(chart_writer *writer, int blend)
{
    static const char *const values[] = {"$index", "$axis", "($axis, $axis)"};
    blend_shape shape = (blend_shape)random_below(&writer->random, BY_TWO_AXES + 1);
    fprintf(writer->out, "blend mix%d by ", blend);
    write_phrase(writer, values[shape]);
    bool is_smooth = writer_has(writer, RANDOM_SMOOTH) && random_chance(&writer->random, 50);
    write_phrase(writer, is_smooth ? "$smooth_options {\n" : "$blend_options {\n");
    write_nodes(writer, blend, shape, is_smooth);
    fputs("}\n", writer->out);
}

void write_motions(const chart_writer *chart)
{
    chart_writer writer = writer_for(chart, CLIPS_KEY);
    write_clips(&writer);
    if (writer_has(chart, RANDOM_ALIGNED))
        add_to_clips(&writer, " { $gait }\n");
    if (writer_has(chart, RANDOM_TRACKS)) {
        write_phrase(&writer, "clip c0 { curve grip = $keys; travel forward = $keys; travel up = $keys }\n");
        add_to_clips(&writer, " { $tracks }\n");
    }
    if (!writer_has(chart, RANDOM_BLENDS))
        return;
    writer.allowed |= IN_BLEND;
    if (writer_has(chart, RANDOM_NUMBERS))
        write_named_blends(&writer);
    for (int i = 0; i < BLEND_COUNT; i++) {
        chart_writer blend = writer_for(&writer, BLENDS_KEY + (uint64_t)i);
        write_blend(&blend, i);
    }
    // One locked blend at two nodes has two choices, made at different times.
    if (writer_has(chart, RANDOM_SMOOTH))
        write_phrase(&writer,
                     "blend held_pick by $index lock$restart$blend_fade { $clip; $clip; mix0 }\n"
                     "blend twice by $axis$smooth_options {\n"
                     "  held_pick at 0; $clip at 0.5; held_pick at 1$node_speed; held_pick at 2\n}\n");
}
