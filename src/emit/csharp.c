// Writes a chart as a C# class: its table, a member for each value, event and signal, and the ids of its
// names.
//
// The class is C# 9, which Unity reads. It names everything outside itself from `global::`, since a chart may
// have a value called `system`.
#include "emit/emit.h"

#include "emit/csharp_names.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>

enum { BYTES_PER_LINE = 24, INDENT = 4 };

// The class has a nested class for each of these. The scopes after them are for members and parameters.
typedef enum holder {
    VALUES,
    EVENTS,
    SIGNALS,
    STATES,
    LAYERS,
    CLIPS,
    BLENDS,
    MARKERS,
    WINDOWS,
    CURVES,
    TRAVELS,
    TIMERS,
    ENUMS,
    HANDLERS,
    HOLDER_COUNT
} holder;

enum { CLASS_SCOPE = HOLDER_COUNT, FIRST_SYMBOL_SCOPE };

static const char *const holder_names[HOLDER_COUNT] = {"Values",  "Events", "Signals", "States",  "Layers",
                                                       "Clips",   "Blends", "Markers", "Windows", "Curves",
                                                       "Travels", "Timers", "Enums",   "Handlers"};

// Those of the class itself, and of Stance.Character.
static const char *const class_members[] = {"Table",  "CreateGroup", "Instance",   "Pose",
                                            "In",     "Playing",     "During",     "Curve",
                                            "Travel", "Dispose",     "HearReport", "ListenToReports"};

static const char *const object_members[] = {"Equals",   "Finalize",        "GetHashCode",    "GetType",
                                             "ToString", "MemberwiseClone", "ReferenceEquals"};

typedef struct writer {
    arena *memory;
    const model *chart;
    csharp_names names;
    buffer *out;
    size_t depth;
    buffer cases;         // of HearReport
    size_t handler_count; // the fields behind the C# events
} writer;

PRINTF_LIKE(2, 3) static const char *text_of(writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(w->memory, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

static void put(writer *w, const char *line)
{
    w->depth -= *line == '}';
    buffer_add_repeated(w->out, ' ', *line ? INDENT * w->depth : 0);
    buffer_format(w->out, "%s\n", line);
    w->depth += strcmp(line, "{") == 0;
}

#define PUT(w, ...) put(w, text_of(w, __VA_ARGS__))

static void put_summary(writer *w, const char *before, const char *name, const char *after)
{
    buffer text = {.memory = w->memory};
    csharp_add_comment_text(&text, name);
    PUT(w, "/// <summary>%s <c>%s</c>%s.</summary>", before, buffer_text(&text), after);
}

static const char *identifier_in(writer *w, uint32_t scope, const char *name, const char *kind)
{
    const char *wanted = csharp_pascal_case(w->memory, "", name);
    return csharp_identifier(&w->names, (csharp_claim){scope, wanted, kind, table_id(name)});
}

static const char *id_in(writer *w, holder home, const char *name)
{
    return text_of(w, "%s.%s", holder_names[home], identifier_in(w, home, name, ""));
}

static const char *type_of(writer *w, model_type type)
{
    static const char *const types[] = {[MODEL_BOOL] = "bool",
                                        [MODEL_INT] = "int",
                                        [MODEL_FLOAT] = "float",
                                        [MODEL_DURATION] = "global::Stance.Duration"};
    return type.kind == MODEL_ENUM ? id_in(w, ENUMS, w->chart->enums.items[type.enumeration].name)
                                   : types[type.kind];
}

// An expression of a type, from one that is a Stance.Value.
static const char *from_value(writer *w, model_type type, const char *value)
{
    static const char *const readers[] = {
        [MODEL_BOOL] = "Bool", [MODEL_INT] = "Int", [MODEL_FLOAT] = "Float", [MODEL_DURATION] = "Duration"};
    return type.kind == MODEL_ENUM ? text_of(w, "(%s)%s.AsMember.Value", type_of(w, type), value)
                                   : text_of(w, "%s.As%s", value, readers[type.kind]);
}

static const char *to_value(writer *w, model_type type, const char *typed)
{
    return type.kind == MODEL_ENUM ? text_of(w, "new global::Stance.Id((ulong)%s)", typed) : typed;
}

static void write_value(writer *w, const model_value *value)
{
    static const char *const kinds[][2] = {[MODEL_INPUT] = {"The input", "Input"},
                                           [MODEL_PREDICATE] = {"The predicate", "Predicate"},
                                           [MODEL_VAR] = {"The var", "Var"},
                                           [MODEL_FACING] = {"The facing", "Facing"}};
    const char *id = id_in(w, VALUES, value->name);
    put(w, "");
    put_summary(w, kinds[value->kind][0], value->name, "");
    PUT(w, "public %s %s", type_of(w, value->type),
        identifier_in(w, CLASS_SCOPE, value->name, kinds[value->kind][1]));
    put(w, "{");
    PUT(w, "get => %s;", from_value(w, value->type, text_of(w, "Instance.Get(%s)", id)));
    if (value->kind == MODEL_INPUT || value->kind == MODEL_PREDICATE)
        PUT(w, "set => Instance.Set(%s, %s);", id, to_value(w, value->type, "value"));
    put(w, "}");
}

typedef enum list_form { AS_DECLARED, AS_SENT, AS_HEARD } list_form;

static const char *parameter_list(writer *w, const model_message *message, list_form form)
{
    buffer list = {.memory = w->memory};
    for (size_t i = 0; i < message->parameters.count; i++) {
        const model_parameter *parameter = &message->parameters.items[i];
        const char *pascal = identifier_in(w, FIRST_SYMBOL_SCOPE + message->symbol, parameter->name, "");
        bool is_capital = *pascal >= 'A' && *pascal <= 'Z';
        const char *name =
            text_of(w, "@%c%s", is_capital ? *pascal - 'A' + 'a' : *pascal, pascal + !!*pascal);
        buffer_add(&list, i ? ", " : "");
        if (form == AS_DECLARED)
            buffer_format(&list, "%s %s", type_of(w, parameter->type), name);
        else if (form == AS_SENT)
            buffer_add(&list, to_value(w, parameter->type, name));
        else
            buffer_add(&list, from_value(w, parameter->type, text_of(w, "report.Arguments[%zu]", i)));
    }
    return buffer_text(&list);
}

static void write_event(writer *w, const model_message *event)
{
    const char *arguments =
        text_of(w, ", stackalloc global::Stance.Value[] { %s }", parameter_list(w, event, AS_SENT));
    put(w, "");
    put_summary(w, "Sends the event", event->name, " for the next tick");
    PUT(w, "public void %s(%s) => Instance.Send(%s%s);", identifier_in(w, CLASS_SCOPE, event->name, "Event"),
        parameter_list(w, event, AS_DECLARED), id_in(w, EVENTS, event->name),
        event->parameters.count ? arguments : "");
}

// A kind of report that the class raises as a C# event, named "On", then the chart's name, then `ending`.
typedef struct heard_kind {
    const char *report, *noun, *ending, *before, *after;
} heard_kind;

static void write_heard(writer *w, const heard_kind *kind, const char *name, const model_message *signal)
{
    bool has_parameters = signal && signal->parameters.count;
    const char *type = has_parameters ? id_in(w, HANDLERS, name) : "global::System.Action";
    const char *field = text_of(w, "stanceHandler%zu", w->handler_count++);
    const char *wanted = text_of(w, "%s%s", csharp_pascal_case(w->memory, "On", name), kind->ending);
    put(w, "");
    put_summary(w, kind->before, name, kind->after);
    PUT(w, "public event %s %s", type,
        csharp_identifier(&w->names, (csharp_claim){CLASS_SCOPE, wanted, kind->noun, table_id(name)}));
    put(w, "{");
    PUT(w, "add { ListenToReports(global::Stance.Reports.%s); %s += value; }", kind->report, field);
    PUT(w, "remove => %s -= value;", field);
    put(w, "}");
    PUT(w, "private %s? %s;", type, field);

    buffer_add_repeated(&w->cases, ' ', INDENT * (w->depth + 2));
    buffer_format(
        &w->cases,
        "case 0x%014" PRIX64 " when report.Kind == global::Stance.ReportKind.%s: %s?.Invoke(%s); break;\n",
        table_id(name), kind->report, field, has_parameters ? parameter_list(w, signal, AS_HEARD) : "");
}

static void write_reports(writer *w)
{
    static const heard_kind emit = {"Emit", "Signal", "", "The chart has sent the signal", ""},
                            marker = {"Marker", "Marker", "", "A clip has reached the marker", ""},
                            open = {"Open", "Window", "Opened", "The window", " has opened"},
                            close = {"Close", "Window", "Closed", "The window", " has closed"};
    const model *chart = w->chart;
    w->cases = (buffer){.memory = w->memory};
    w->handler_count = 0;
    for (size_t i = 0; i < chart->signals.count; i++)
        write_heard(w, &emit, chart->signals.items[i].name, &chart->signals.items[i]);
    for (size_t i = 0; i < chart->markers.count; i++)
        write_heard(w, &marker, chart->markers.items[i].name, NULL);
    for (size_t i = 0; i < chart->windows.count; i++) {
        write_heard(w, &open, chart->windows.items[i].name, NULL);
        write_heard(w, &close, chart->windows.items[i].name, NULL);
    }
    if (!w->handler_count)
        return;
    put(w, "");
    put(w, "protected override void HearReport(global::Stance.Report report)");
    put(w, "{");
    put(w, "switch (report.Id.Value)");
    put(w, "{");
    buffer_add(w->out, buffer_text(&w->cases));
    put(w, "}");
    put(w, "}");
}

static void open_holder(writer *w, holder home)
{
    put(w, "");
    PUT(w, "public static class %s", holder_names[home]);
    put(w, "{");
}

static void put_id(writer *w, const char *identifier, stance_id id)
{
    PUT(w, "public static global::Stance.Id %s => new global::Stance.Id(0x%014" PRIX64 ");", identifier, id);
}

// Writes the ids of one of the model's arrays, each of whose elements starts with its name.
static void write_ids(writer *w, holder home, const void *items, size_t count, size_t size)
{
    if (!count)
        return;
    open_holder(w, home);
    for (size_t i = 0; i < count; i++) {
        const char *name = *(const char *const *)(const void *)((const char *)items + i * size);
        put_id(w, identifier_in(w, home, name, ""), table_id(name));
    }
    put(w, "}");
}

#define WRITE_IDS(w, home, array) write_ids(w, home, (array).items, (array).count, sizeof *(array).items)

static void write_states(writer *w)
{
    const model *chart = w->chart;
    const stance_id *ids = emit_state_ids(w->memory, chart);
    const char **paths = ARENA_ARRAY(w->memory, const char *, chart->states.count);
    if (!ids || !paths)
        return;
    open_holder(w, STATES);
    for (size_t i = 1; i < chart->numbered_states.count; i++) {
        model_id id = chart->numbered_states.items[i];
        const model_state *state = &chart->states.items[id];
        const char *start = state->parent == MODEL_ROOT ? "" : text_of(w, "%s_", paths[state->parent]);
        paths[id] = csharp_pascal_case(w->memory, start, state->name);
        put_id(w, csharp_identifier(&w->names, (csharp_claim){STATES, paths[id], "", ids[i]}), ids[i]);
    }
    put(w, "}");
}

// A member's number is its id, so that it means the same after a reload.
static void write_enums(writer *w)
{
    if (!w->chart->enums.count)
        return;
    open_holder(w, ENUMS);
    for (size_t i = 0; i < w->chart->enums.count; i++) {
        const model_enum *type = &w->chart->enums.items[i];
        PUT(w, "public enum %s : ulong", identifier_in(w, ENUMS, type->name, ""));
        put(w, "{");
        for (size_t j = 0; j < type->members.count; j++) {
            const char *name = type->members.items[j].name;
            PUT(w, "%s = 0x%014" PRIX64 ",", identifier_in(w, FIRST_SYMBOL_SCOPE + type->symbol, name, ""),
                table_id(name));
        }
        put(w, "}");
    }
    put(w, "}");
}

static void write_handlers(writer *w)
{
    if (!w->chart->signals.count)
        return;
    open_holder(w, HANDLERS);
    for (size_t i = 0; i < w->chart->signals.count; i++) {
        const model_message *signal = &w->chart->signals.items[i];
        if (signal->parameters.count)
            PUT(w, "public delegate void %s(%s);", identifier_in(w, HANDLERS, signal->name, ""),
                parameter_list(w, signal, AS_DECLARED));
    }
    put(w, "}");
}

static void write_holders(writer *w)
{
    const model *chart = w->chart;
    size_t clips = 0;
    while (clips < chart->motions.count && !chart->motions.items[clips].is_blend)
        clips++;
    WRITE_IDS(w, VALUES, chart->values);
    WRITE_IDS(w, EVENTS, chart->events);
    WRITE_IDS(w, SIGNALS, chart->signals);
    write_states(w);
    WRITE_IDS(w, LAYERS, chart->layers);
    write_ids(w, CLIPS, chart->motions.items, clips, sizeof(model_motion));
    if (clips < chart->motions.count)
        write_ids(w, BLENDS, chart->motions.items + clips, chart->motions.count - clips,
                  sizeof(model_motion));
    WRITE_IDS(w, MARKERS, chart->markers);
    WRITE_IDS(w, WINDOWS, chart->windows);
    WRITE_IDS(w, CURVES, chart->curves);
    WRITE_IDS(w, TRAVELS, chart->travels);
    WRITE_IDS(w, TIMERS, chart->timers);
    write_enums(w);
    write_handlers(w);
}

static void write_members(writer *w)
{
    for (size_t i = 0; i < w->chart->values.count; i++)
        write_value(w, &w->chart->values.items[i]);
    for (size_t i = 0; i < w->chart->events.count; i++)
        write_event(w, &w->chart->events.items[i]);
    write_reports(w);
    write_holders(w);
}

static void write_table(writer *w, const uint8_t *bytes, size_t size)
{
    put(w, "");
    put(w, "/// <summary>The bytes of the chart's table.</summary>");
    put(w, "public static global::System.ReadOnlySpan<byte> Table => new byte[]");
    put(w, "{");
    for (size_t i = 0; i < size; i++) {
        buffer_add_repeated(w->out, ' ', i % BYTES_PER_LINE ? 1 : INDENT * w->depth);
        buffer_format(w->out, "%u,%s", bytes[i], (i + 1) % BYTES_PER_LINE && i + 1 < size ? "" : "\n");
    }
    put(w, "};");
}

static void write_opening(writer *w, const char *class_name)
{
    put_summary(w, "An instance of the chart", w->chart->states.items[MODEL_ROOT].name, "");
    PUT(w, "public partial class @%s : global::Stance.Character", class_name);
    put(w, "{");
    put(w, "/// <summary>Gives an instance, as from a group's Spawn, the members of this class.</summary>");
    PUT(w, "public @%s(global::Stance.Instance instance) : base(instance) { }", class_name);
    put(w, "");
    put(w, "/// <summary>Loads the table, and makes an empty group of it.</summary>");
    put(w, "public static global::Stance.Group CreateGroup(global::Stance.GroupOptions? options = null)");
    put(w, "{");
    put(w, "using global::Stance.Chart chart = global::Stance.Chart.Load(Table);");
    put(w, "return new global::Stance.Group(chart, options);");
    put(w, "}");
}

static void reserve_names(csharp_names *names)
{
    for (uint32_t scope = 0; scope <= CLASS_SCOPE; scope++)
        for (size_t i = 0; i < COUNT_OF(object_members); i++)
            csharp_reserve(names, scope, object_members[i]);
    for (uint32_t home = 0; home < HOLDER_COUNT; home++) {
        csharp_reserve(names, home, holder_names[home]);
        csharp_reserve(names, CLASS_SCOPE, holder_names[home]);
    }
    for (size_t i = 0; i < COUNT_OF(class_members); i++)
        csharp_reserve(names, CLASS_SCOPE, class_members[i]);
    csharp_reserve(names, HANDLERS, holder_names[ENUMS]); // a handler's parameters name it
}

// With `@` before each part, so that a keyword will do.
static void open_namespace(writer *w, const char *name, size_t length)
{
    buffer_add(w->out, "namespace @");
    for (size_t i = 0; i < length; i++)
        buffer_format(w->out, "%c%s", name[i], name[i] == '.' ? "@" : "");
    buffer_add_char(w->out, '\n');
    put(w, "{");
}

bool emit_csharp(buffer *out, const model *chart, const csharp_class *wanted)
{
    arena *memory = out->memory;
    buffer discarded = {.memory = memory};
    writer w = {memory, chart, .names = {memory, .is_counting = true}, .out = &discarded};
    reserve_names(&w.names);
    const char *name = wanted->name;
    if (!name) {
        name = csharp_pascal_case(memory, "", chart->states.items[MODEL_ROOT].name);
        name = text_of(&w, "Charts.%s%s", name, csharp_is_taken(&w.names, CLASS_SCOPE, name) ? "Chart" : "");
    }
    const char *dot = strrchr(name, '.'), *class_name = dot ? dot + 1 : name;
    if (!csharp_is_type_name(name) || csharp_is_taken(&w.names, CLASS_SCOPE, class_name))
        return memory->failed;
    csharp_reserve(&w.names, CLASS_SCOPE, class_name);
    write_members(&w);

    w.names.is_counting = false;
    w.out = out;
    buffer_add(out, "// <auto-generated/> Written by `stance build`; do not edit.\n"
                    "#nullable enable\n#pragma warning disable CS1591, CS8981\n\n");
    if (dot)
        open_namespace(&w, name, (size_t)(dot - name));
    write_opening(&w, class_name);
    write_members(&w);
    write_table(&w, wanted->table, wanted->table_size);
    put(&w, "}");
    if (dot)
        put(&w, "}");
    return true;
}
