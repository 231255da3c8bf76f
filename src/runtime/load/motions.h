// Clips, blends, `play` actions and layers, as a tick reads them. See chart.h.
#ifndef RUNTIME_LOAD_MOTIONS_H
#define RUNTIME_LOAD_MOTIONS_H

#include "runtime/load/conditions.h"
#include "table/positions.h"

// What an edge does, in this order.
enum { CUE_CLOSE, CUE_MARKER, CUE_OPEN };

typedef struct {
    uint32_t kind, id;
} chart_cue;

// A clip's edges are its start, its marked positions and its end. Edge 0 stands for an empty layer.
enum { EDGE_EMPTY, EDGE_START, EDGE_MARKED, EDGE_END };

// A clip's phase, as `offset + slope *` that of the clip which leads.
typedef struct {
    double slope, offset;
} phase_line;

typedef struct {
    const struct chart_clip *clip;
    stance_time position;
    double phase;          // well past 1 at the end, which rounding then cannot move
    uint64_t open_windows; // on the way to it from the edge before: bit `window % 64` for each
    table_range cues;
    uint32_t kind;
    // Of the blend that its clip is `lined_up_in`: the first of those that hold on the way to it, or 0 if a
    // map bends there.
    uint32_t first_line;
} chart_edge;

// Two positions that go together: in a reference clip, and in another. See alignment.h.
typedef struct {
    double at[2];
} aligned_pair;

// Of a curve or a travel.
typedef struct {
    double time, value;
} chart_key;

typedef struct {
    const chart_key *first, *last;
    double keys_in_a_flick; // on average, between those
    uint32_t id;
} chart_track;

// Each clip of the table is here twice: as it is written, and as its mirror image, which plays it backward.
typedef struct chart_clip {
    stance_time length; // of its cycle, which for a pingpong is twice its `span`
    stance_time span;
    int64_t units;        // of a playhead, in a flick of it: see playhead.h
    double flicks, cycle; // its length, and that in units
    stance_id id;
    const char *name;
    uint32_t index;
    uint32_t sample_flags;
    uint32_t first_edge, end_edge; // the first lies after its start
    bool loops, has_stride, has_windows, has_frames, is_backward, is_pingpong;
    bool is_unusual;    // it folds, or is so long that its `units` are not TABLE_RATE_ONE
    bool folds;         // it is backward or a pingpong, so a position in it is not the time in the clip
    double pace_factor; // its length in seconds over its stride; 0 without one
    double stride;
    const struct chart_clip *reverse;
    uint64_t shape; // a hash of its cues and their phases
    table_range cues;
    const chart_track *curves, *travels, *tracks_end; // each list ends where the next begins
    const struct chart_clip *reference;               // with which it has these pairs, or NULL
    const aligned_pair *pairs;
    const struct chart_blend *lined_up_in;
    uint32_t pair_count;
    uint32_t place; // among that blend's clips
    // The names in its samples on one layer, which a pose copies in blocks. NULL if it has frames.
    const struct chart_layer *usual_layer;
    stance_sample usual_sample;
} chart_clip;

static inline bool has_travels(const chart_clip *clip)
{
    return clip->travels < clip->tracks_end;
}

typedef struct chart_node {
    double x, y;
    const chart_code *speed;
    const chart_clip *clip; // its motion is one of these two
    const struct chart_blend *blend;
    uint32_t number; // in its blend
    uint32_t memory; // where a nested blend's memory starts, from its parent's; 0 if it can never play
    uint32_t rank;   // how many leaves beat its own in a tie
    float low, high; // once chosen, it stays so while the value lies strictly between these
    bool is_free;    // or its blend `is_all_free`
    // On a smooth plane. Of nodes at one place, the first written has all the weight.
    bool is_first_at_place;
    const struct chart_segment *sides[2]; // on a line: those below and above it, or NULL
} chart_node;

// Its product with the way from a node to a point is how much of the way to the other node that has gone.
static inline direction band_toward(const chart_node *node, const chart_node *other)
{
    double dx = other->x - node->x, dy = other->y - node->y, square = dx * dx + dy * dy;
    return square > 0 ? (direction){dx / square, dy / square} : (direction){0, 0};
}

// The bands of two nodes toward a third, side by side.
typedef struct {
    double x[2], y[2];
} band_pair;

// The stretch between two neighbours on a line.
typedef struct chart_segment {
    double from, to;
    const chart_node *low, *high;
    uint32_t share_at[2]; // the offsets of their shares, which lie in the order written
} chart_segment;

enum { MOST_MEASURED_NODES = 64 };

typedef struct chart_blend {
    change_set changes; // on which its choice and speed depend
    const chart_code *x, *y, *fade;
    const chart_node *nodes;
    const chart_segment *segments; // NULL on a plane
    const band_pair
        *bands; // on a smooth plane of few nodes: for each two, their places and then their bands toward each
    uint32_t node_count, segment_count;
    uint32_t index, flags;
    uint32_t first_node;  // among the table's
    uint32_t memory_size; // for itself and the blends in it
    uint32_t most_shares, leaves;
    float hysteresis;
    bool mixes; // it, or a blend in it, is smooth
    bool has_speeds, has_blends, is_all_free;
    bool has_unusual_clips, has_travels, has_one_shots, has_any_speeds; // in it, or in a blend in it
    bool has_free, glides; // it or a blend in it: has a free node; is smooth and has a fade
    uint32_t steady_nodes; // `node_count` if two neighbours at most give it weights or a speed; else 0
    uint32_t inner_watch;  // the column bits of the blends in it, or all if one of those mixes or has speeds
    bool is_uneven;        // the clips that it mixes may not have one phase
    uint32_t glide_at;     // of its own point in its memory, or 0
    double least_square;   // of the distances between its nodes, if its point glides and they are few; else 0
    const chart_clip *reference; // for a smooth one: the clip whose cycle all share, unless all are free
    const phase_line *lines;     // for each edge of its clips, one for each clip
} chart_blend;

// Number 0 is that of an empty layer. Then come the table's, and then one for each motion, which a layer
// falls back on when a reload takes its `play` away.
typedef struct {
    change_set changes; // on which its rate and its blend depend
    uint32_t watch;     // the column bits among those
    uint32_t index, motion;
    const chart_clip *clip; // its motion is one of these two
    const chart_blend *blend;
    const struct chart_layer *layer; // NULL unless it is the table's
    const chart_code *fade, *from, *speed, *pace;
    stance_time constant_fade;
    uint32_t from_kind;
    bool is_uneven; // as its blend
    bool travels;   // a clip of its motion does
    bool eases, syncs;
    bool is_simple; // its options are simple and live, and no clip of it is unusual or free, nor does a point
                    // glide
    bool is_plain;  // a usual clip without a mark at its start, from there and at its own rate
    bool has_options;                       // besides a constant fade
    bool restarts, fixed_speed, fixed_pace; // fixed: evaluated at the action
} chart_play;

typedef struct chart_layer {
    uint32_t at;        // of its layer_state
    uint32_t motion_at; // of its layer_motion, or 0
    uint32_t shares_at, memory_at, motion_size;
    // These parts are at 0 unless the layer needs them.
    uint32_t free_at;  // a free_clock, within `motion_size`
    uint32_t glide_at; // the glide of its weight
    uint32_t fired_at; // fired_markers
    uint32_t test_at;  // the position at which a guard on its playhead next changes, or 0
    bool glides;
    uint32_t number, index; // among the chart's layers, and the table's
    uint32_t most_shares, memory_size;
    uint32_t later_watch; // of all that the layers after it can play
    change_set weight_changes;
    uint64_t finished_bit;
    stance_id id;
    const char *name;
    table_range weights; // in `weights`
    const chart_code
        *simple_weight; // its one line, if that always applies, does not fade, and is simple or a choice
} chart_layer;

static inline void name_sample(stance_sample *sample, const chart_layer *layer, const chart_clip *clip)
{
    sample->layer = layer->id;
    sample->clip = clip->id;
    sample->layer_name = layer->name;
    sample->clip_name = clip->name;
    sample->layer_index = layer->index;
    sample->clip_index = clip->index;
}

// A `weight` line.
typedef struct {
    const chart_code *value, *fade;
    uint32_t state;
} chart_weight;

#endif
