// The groups that the game has added: their list, and the edits that are pushed into them.
#include "attach/session.h"

// Of all groups together, so that their list fits one message.
enum { ALL_LISTED_LIMIT = 1000 };

static void follow_group(group_observer *self, stance_group *group, const sighting *seen)
{
    listed_group *listed = (listed_group *)self;
    (void)group;
    if (listed->debugger->watched.listed == listed)
        follow_watched(listed->debugger, seen);
    // It is only marked, since groups may be destroyed on several threads at once.
    if (seen->what == SEEN_DESTROY)
        listed->group = NULL;
}

INTERNAL void forget_group(stance_debugger *d, listed_group *listed)
{
    if (d->watched.listed == listed)
        stop_watching(d);
    if (listed->group)
        remove_observer(listed->group, &listed->observer);
    listed_group **link = &d->groups;
    while (*link != listed)
        link = &(*link)->next;
    *link = listed->next;
    d->group_count--;
    heap_release(&d->heap, listed, sizeof *listed);
}

static void forget_destroyed_groups(stance_debugger *d)
{
    for (listed_group *listed = d->groups, *next; listed; listed = next) {
        next = listed->next;
        if (!listed->group)
            forget_group(d, listed);
    }
}

// The link that leads to the group, or else the last.
static listed_group **link_to_group(stance_debugger *d, const stance_group *group)
{
    listed_group **link = &d->groups;
    while (*link && (*link)->group != group)
        link = &(*link)->next;
    return link;
}

static const char *name_of_chart(const stance_group *group)
{
    return group->chart->names[STANCE_ITEM_STATE][0].name;
}

stance_status stance_debugger_add_group(stance_debugger *debugger, stance_group *group, const char *name)
{
    if (!debugger || check_group(group))
        return debugger ? check_group(group) : STANCE_OK;
    forget_destroyed_groups(debugger);
    listed_group **link = link_to_group(debugger, group);
    if (!*link) {
        if (debugger->group_count == GROUP_LIMIT)
            return STANCE_ERROR_LIMIT;
        *link = heap_allocate(&debugger->heap, sizeof **link);
        if (!*link)
            return STANCE_ERROR_MEMORY;
        **link = (listed_group){{NULL, follow_group}, NULL, debugger, group, ++debugger->last_number, 0, ""};
        add_last_observer(group, &(*link)->observer);
        debugger->group_count++;
    }
    copy_label((*link)->name, LABEL_SIZE, name ? name : name_of_chart(group));
    return STANCE_OK;
}

stance_status stance_debugger_remove_group(stance_debugger *debugger, stance_group *group)
{
    if (!debugger || check_group(group))
        return debugger ? check_group(group) : STANCE_OK;
    listed_group *listed = *link_to_group(debugger, group);
    if (listed)
        forget_group(debugger, listed);
    return listed ? STANCE_OK : STANCE_ERROR_ARGUMENT;
}

INTERNAL listed_group *find_group(const stance_debugger *d, uint32_t number)
{
    listed_group *listed = d->groups;
    while (listed && (listed->number != number || !listed->group))
        listed = listed->next;
    return listed;
}

INTERNAL void write_label(byte_writer *out, const char *text)
{
    char label[LABEL_SIZE];
    copy_label(label, sizeof label, text ? text : "");
    write_text(out, label);
}

// As many of the active leaves' names as fit a label.
static void write_leaves(byte_writer *out, const stance_group *group, uint32_t slot)
{
    const uint16_t *leaves = record_of(group, slot)->leaves;
    for (size_t region = 0, length = 0; region < group->chart->region_count; region++) {
        const char *name = leaves[region] ? group->chart->names[STANCE_ITEM_STATE][leaves[region]].name : "";
        size_t comma = length ? 2 : 0, size = text_length(name);
        if (!size || length + comma + size >= LABEL_SIZE)
            continue;
        write_bytes(out, ", ", comma);
        write_bytes(out, name, size);
        length += comma + size;
    }
    write_text(out, "");
}

static void write_instances(stance_debugger *d, const listed_group *listed, uint32_t most)
{
    stance_group *group = listed->group;
    stance_namer namer = d->options.name_instance;
    for (uint32_t slot = listed->first_listed_slot; most && slot < group->slots; slot++) {
        if (!slot_is_alive(group, slot))
            continue;
        stance_handle handle = handle_of(slot, group->columns.generations[slot]);
        write_number(&d->output, handle);
        write_label(&d->output, namer ? namer(group, handle, d->options.context) : NULL);
        write_leaves(&d->output, group, slot);
        most--;
    }
    write_number(&d->output, 0);
}

INTERNAL void send_groups(stance_debugger *d)
{
    forget_destroyed_groups(d);
    size_t start = begin_message(&d->output, WIRE_GROUPS);
    write_number(&d->output, d->group_count);
    for (const listed_group *listed = d->groups; listed; listed = listed->next) {
        uint32_t most = ALL_LISTED_LIMIT / d->group_count;
        write_number(&d->output, listed->number);
        write_text(&d->output, listed->name);
        write_label(&d->output, name_of_chart(listed->group));
        write_number(&d->output, listed->group->chart->checksum);
        write_number(&d->output, listed->group->alive);
        write_instances(d, listed, most < LISTED_LIMIT ? most : LISTED_LIMIT);
    }
    end_message(&d->output, start);
}

// Frees a pushed chart once its group has left it, which may be long after the debugger is gone.
typedef struct {
    group_observer observer;
    stance_chart *chart;
    heap heap;
} chart_keeper;

static void free_keeper(chart_keeper *keeper)
{
    heap memory = keeper->heap;
    stance_chart_destroy(keeper->chart);
    heap_release(&memory, keeper, sizeof *keeper);
}

static void keep_chart(group_observer *self, stance_group *group, const sighting *seen)
{
    chart_keeper *keeper = (chart_keeper *)self;
    if (seen->what != SEEN_DESTROY && (seen->what != SEEN_RELOAD || group->chart == keeper->chart))
        return;
    remove_observer(group, self);
    free_keeper(keeper);
}

INTERNAL stance_status push_table(stance_debugger *d, stance_group *group, const void *bytes, size_t size)
{
    if (d->options.on_edit)
        return d->options.on_edit(group, bytes, size, d->options.context);
    heap memory = {.allocator = group->heap.allocator};
    chart_keeper *keeper = heap_allocate(&memory, sizeof *keeper);
    if (!keeper)
        return STANCE_ERROR_MEMORY;
    stance_error error;
    stance_chart_options options = {.size = sizeof options, .allocator = &memory.allocator};
    *keeper = (chart_keeper){{NULL, keep_chart}, stance_chart_load(bytes, size, &options, &error), memory};
    stance_status status = keeper->chart ? stance_group_reload(group, keeper->chart) : error.status;
    if (status)
        free_keeper(keeper);
    else
        add_last_observer(group, &keeper->observer);
    return status;
}
