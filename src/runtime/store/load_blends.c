// Gives blends their memory back, in a chart that may have been edited since.
#include "runtime/store/load.h"

// The node with this motion that has `rank` others with it before it, or the count of nodes. A save of
// version 1 gives a place in the blend instead, which counts if it still has the motion.
static uint32_t find_node(const save_reader *r, const chart_blend *blend, uint32_t rank, uint32_t motion)
{
    const table_node *nodes = r->draft.chart->table.nodes + blend->first_node;
    if (r->version == 1 && rank < blend->node_count && nodes[rank].motion == motion)
        return rank;
    uint32_t number = 0;
    for (rank = r->version == 1 ? 0 : rank;
         number < blend->node_count && (nodes[number].motion != motion || rank--);)
        number++;
    return number;
}

typedef struct {
    const chart_blend *blend;
    blend_memory *memory; // NULL if it has no place any more
} remembered_blend;

// A save of version 1 does not tell at which of several nodes a blend stands. It goes to the chosen node, and
// moves on to an earlier one if a second follows it.
static blend_memory *guess_memory(remembered_blend outer, const chart_blend *blend)
{
    const chart_node *nodes = outer.blend->nodes, *chosen = outer.memory->node <= outer.blend->node_count
                                                                ? nodes + outer.memory->node - 1
                                                                : NULL;
    blend_memory *own =
        chosen && chosen->blend == blend && chosen->memory ? nested_memory(outer.memory, chosen) : NULL;
    for (const chart_node *node = nodes; (!own || own->node) && node < nodes + outer.blend->node_count;
         node++) {
        blend_memory *memory = nested_memory(outer.memory, node);
        if (node->blend != blend || !has_memory(outer.blend, outer.memory, node) || memory->node)
            continue;
        if (!own || node > chosen)
            return memory;
        memcpy(memory, own, blend->memory_size);
        return memset(own, 0, blend->memory_size);
    }
    return own && !own->node ? own : NULL;
}

static blend_memory *find_memory(const save_reader *r, remembered_blend outer, uint32_t rank, uint32_t motion)
{
    const stance_chart *chart = r->draft.chart;
    if (r->version == 1)
        return guess_memory(outer, &chart->blends[motion - chart->table.count[TABLE_CLIPS]]);
    const chart_node *node = outer.blend->nodes + find_node(r, outer.blend, rank, motion);
    return node < outer.blend->nodes + outer.blend->node_count && has_memory(outer.blend, outer.memory, node)
               ? nested_memory(outer.memory, node)
               : NULL;
}

INTERNAL void read_blend_memories(save_reader *r, const chart_layer *layer, const chart_blend *root)
{
    const stance_chart *chart = r->draft.chart;
    remembered_blend open[TABLE_DEPTH_LIMIT] = {{0}};
    for (uint32_t depth = 0;
         (depth = (uint32_t)read_number(&r->reader, depth < TABLE_DEPTH_LIMIT ? depth + 1 : depth)) != 0;) {
        uint32_t own_rank = (uint32_t)read_added(r, UINT32_MAX), motion = read_item(r, STANCE_ITEM_MOTION);
        uint32_t rank = read_word(r), chosen = read_item(r, STANCE_ITEM_MOTION),
                 index = motion - chart->table.count[TABLE_CLIPS];
        blend_memory saved = {0};
        bool locked = read_number(&r->reader, 1);
        if (locked) {
            read_raw(&r->reader, &saved.x, sizeof saved.x);
            read_raw(&r->reader, &saved.y, sizeof saved.y);
            read_raw(&r->reader, &saved.speed, sizeof saved.speed);
        }
        glide point;
        bool glides = read_optional(r, &point, sizeof point);
        remembered_blend *own = &open[depth - 1];
        *own =
            (remembered_blend){index < chart->table.count[TABLE_BLENDS] ? &chart->blends[index] : NULL, NULL};
        if (own->blend && depth == 1 && own->blend == root)
            own->memory = memory_of(&r->draft, layer);
        else if (own->blend && depth > 1 && own[-1].memory)
            own->memory = find_memory(r, own[-1], own_rank, motion);
        if (!own->memory)
            continue;
        bool locks = own->blend->flags & TABLE_LOCK;
        // The tick looks for no speed in a blend that has none.
        if (locked && !own->blend->has_speeds)
            saved.speed = 1;
        if (locks)
            *own->memory = saved;
        if (own->blend->glide_at && !glides)
            point = (glide){.to = {evaluate_float(&r->draft, own->blend->x),
                                   own->blend->y ? evaluate_float(&r->draft, own->blend->y) : 0}};
        if (own->blend->glide_at)
            *glide_of(own->blend, own->memory) = point;
        own->memory->node =
            1 + (locks && !locked ? own->blend->node_count : find_node(r, own->blend, rank, chosen));
    }
}
