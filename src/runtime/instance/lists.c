// Keeps the lists of all instances in their group's two stores of nodes.
#include "runtime/instance/group.h"

enum { NODE_LIMIT = 1 << 30 };

static uint32_t *link_of(const node_store *store, uint32_t node)
{
    return (uint32_t *)(void *)((uint8_t *)store->nodes + (size_t)node * store->node_size);
}

static uint32_t take_node(node_store *store)
{
    uint32_t node = store->first_free;
    store->first_free = *link_of(store, node);
    store->used++;
    return node;
}

// Unlinks the node that `link` leads to.
static void free_node(node_store *store, uint32_t *link)
{
    uint32_t node = *link;
    *link = *link_of(store, node);
    *link_of(store, node) = store->first_free;
    store->first_free = node;
    store->used--;
}

INTERNAL bool store_reserve(node_store *store, heap *memory, uint64_t count)
{
    if (count < store->capacity)
        return true;
    uint32_t capacity = count < 2 * (uint64_t)store->capacity ? 2 * store->capacity : (uint32_t)count + 1;
    void *nodes = count < NODE_LIMIT
                      ? heap_grow(memory, store->nodes, (uint64_t)store->capacity * store->node_size,
                                  (uint64_t)capacity * store->node_size)
                      : NULL;
    if (!nodes)
        return false;
    store->nodes = nodes;
    for (uint32_t node = capacity - 1; node > 0 && node >= store->capacity; node--) {
        *link_of(store, node) = store->first_free;
        store->first_free = node;
    }
    store->capacity = capacity;
    return true;
}

INTERNAL void store_release(node_store *store, heap *memory)
{
    heap_release(memory, store->nodes, (uint64_t)store->capacity * store->node_size);
}

INTERNAL void inbox_append(stance_group *group, uint32_t slot, table_cell word)
{
    inbox_node *nodes = group->inbox_nodes.nodes;
    uint32_t node = take_node(&group->inbox_nodes), last = group->columns.inboxes[slot];
    nodes[node] = (inbox_node){last ? nodes[last].next : node, 0, word};
    nodes[last].next = node;
    group->columns.inboxes[slot] = node;
    group->columns.deadlines[slot] = DEADLINE_NOW;
}

INTERNAL void inbox_discard(stance_group *group, uint32_t slot, uint32_t words)
{
    for (uint32_t *last = &group->columns.inboxes[slot]; words && *last; words--) {
        uint32_t *first = link_of(&group->inbox_nodes, *last);
        *last = *first == *last ? 0 : *last;
        free_node(&group->inbox_nodes, first);
    }
}

INTERNAL uint32_t outgoing_copy(const stance_group *group, uint32_t slot, outgoing_clip *clips)
{
    const outgoing_clip *nodes = group->outgoing_nodes.nodes;
    uint32_t count = 0;
    for (uint32_t node = group->columns.outgoing[slot]; node; node = nodes[node].next, count++)
        if (clips)
            clips[count] = nodes[node];
    return count;
}

INTERNAL_INLINE uint32_t *outgoing_remove(stance_group *group, uint32_t slot, uint32_t layer)
{
    outgoing_clip *nodes = group->outgoing_nodes.nodes;
    uint32_t *link = &group->columns.outgoing[slot];
    while (*link && layer != TABLE_NONE && nodes[*link].layer < layer)
        link = &nodes[*link].next;
    while (*link && nodes[*link].layer <= layer)
        free_node(&group->outgoing_nodes, link);
    return link;
}

INTERNAL_INLINE void outgoing_insert(stance_group *group, uint32_t *link, const outgoing_clip *clip)
{
    outgoing_clip *nodes = group->outgoing_nodes.nodes;
    uint32_t node = take_node(&group->outgoing_nodes);
    nodes[node] = *clip;
    nodes[node].next = *link;
    *link = node;
}

INTERNAL void outgoing_replace(stance_group *group, uint32_t slot, const outgoing_clip *clips, uint32_t count)
{
    uint32_t *link = outgoing_remove(group, slot, TABLE_NONE);
    while (count--)
        outgoing_insert(group, link, &clips[count]);
}
