// The functions of the C headers. tests/dotnet holds them to the headers.
//
// Every argument is plain bits, with a byte for C's bool, so no call needs marshalling. SuppressGCTransition makes a call
// as cheap as one in C; it is only for those that are short and never call back into C#.
using System.Runtime.InteropServices;

namespace Stance;

internal static unsafe partial class Native
{
    private const string Runtime = "stance";
    private const string Compiler = "stance-compiler";
    private const string Attach = "stance-attach";
    private const CallingConvention C = CallingConvention.Cdecl;

    // Charts and names

    [DllImport(Runtime, CallingConvention = C)]
    public static extern byte* stance_version();

    [DllImport(Runtime, CallingConvention = C)]
    public static extern byte* stance_status_message(Status status);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern long stance_frames(int count, int fps);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern long stance_seconds(double seconds);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern ulong stance_id_of(byte* name);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern IntPtr stance_chart_load(byte* bytes, nuint size, void* options, Error* error);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern void stance_chart_destroy(IntPtr chart);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern uint stance_chart_fps(IntPtr chart);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern uint stance_chart_count(IntPtr chart, ItemKind kind);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_chart_item(IntPtr chart, ItemKind kind, uint index, Item* item, nuint itemSize);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_chart_path(IntPtr chart, uint stateIndex, byte* text, nuint size);

    // Groups

    [DllImport(Runtime, CallingConvention = C)]
    public static extern IntPtr stance_group_create(IntPtr chart, GroupOptions* options, Error* error);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_destroy(IntPtr group);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_stats(IntPtr group, GroupStats* stats, nuint statsSize);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_reload(IntPtr group, IntPtr chart);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_bind_batch_predicate(IntPtr group, ulong id, IntPtr predicate, IntPtr context);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_tick(IntPtr group, long dt);

    [DllImport(Runtime, CallingConvention = C, EntryPoint = nameof(stance_tick)), SuppressGCTransition]
    public static extern Status TickBriefly(IntPtr group, long dt);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern nuint stance_read_reports(IntPtr group, Report* reports, nuint capacity, nuint reportSize);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_bool_column(IntPtr group, ulong input, uint firstSlot, byte* values, nuint count, nuint stride);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_int_column(IntPtr group, ulong input, uint firstSlot, int* values, nuint count, nuint stride);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_float_column(IntPtr group, ulong input, uint firstSlot, float* values, nuint count, nuint stride);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_duration_column(IntPtr group, ulong input, uint firstSlot, long* values, nuint count, nuint stride);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_enum_column(IntPtr group, ulong input, uint firstSlot, ulong* members, nuint count, nuint stride);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_group_pose(IntPtr group, uint firstSlot, nuint slotCount, Sample* samples, nuint capacity, nuint sampleSize);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_group_compact_pose(IntPtr group, uint firstSlot, nuint slotCount, CompactSample* samples, nuint capacity);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_curve(IntPtr group, ulong curve, uint firstSlot, float* values, nuint count, nuint stride);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_travel(IntPtr group, ulong travel, uint firstSlot, float* values, nuint count, nuint stride);

    // Instances

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Instance stance_instance_of(IntPtr group, ulong handle);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Instance stance_spawn(IntPtr group, IntPtr user);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_despawn(Instance instance);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_alive(Instance instance);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Instance stance_instance_at(IntPtr group, uint slot);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_user(Instance instance, IntPtr user);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_set_seed(Instance instance, ulong seed);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_set_time_scale(Instance instance, float scale);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern float stance_time_scale(Instance instance);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_tick_instance(Instance instance, long dt);

    [DllImport(Runtime, CallingConvention = C, EntryPoint = nameof(stance_tick_instance)), SuppressGCTransition]
    public static extern Status TickInstanceBriefly(Instance instance, long dt);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_set_bool(Instance instance, ulong input, byte value);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_set_int(Instance instance, ulong input, int value);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_set_float(Instance instance, ulong input, float value);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_set(Instance instance, ulong input, Value* value);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_send(Instance instance, ulong name, Value* arguments, nuint count);

    // Queries

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_get(Instance instance, ulong id, Value* value);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern Status stance_get_blend_point(Instance instance, ulong blend, float* x, float* y);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern long stance_clock(Instance instance);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_done(Instance instance);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_in(Instance instance, ulong state);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern long stance_elapsed(Instance instance, ulong state);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_finished(Instance instance, ulong layer);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern float stance_progress(Instance instance, ulong layer);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_playing(Instance instance, ulong motion);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_during(Instance instance, ulong window);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern nuint stance_pose(Instance instance, Sample* samples, nuint capacity, nuint sampleSize);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_active_states(Instance instance, Item* states, nuint capacity, nuint itemSize);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_timers(Instance instance, RunningTimer* timers, nuint capacity, nuint timerSize);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_layer_during(Instance instance, ulong layer, ulong window);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern long stance_remaining(Instance instance, ulong layer);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern long stance_timer_left(Instance instance, ulong timer);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern double stance_curve(Instance instance, ulong curve);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern double stance_travel(Instance instance, ulong travel);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_held_events(Instance instance, HeldEvent* events, nuint capacity, nuint eventSize);

    // Snapshots and saves

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_snapshot(Instance instance, byte* buffer, nuint capacity, nuint* size, uint flags);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_restore(Instance instance, byte* bytes, nuint size, uint flags);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_snapshot(IntPtr group, byte* buffer, nuint capacity, nuint* size, uint flags);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_group_restore(IntPtr group, byte* bytes, nuint size, uint flags);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern nuint stance_slots_without_user(IntPtr group, uint* slots, nuint capacity);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_save(Instance instance, byte* buffer, nuint capacity, nuint* size, uint flags);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_load_save(Instance instance, byte* bytes, nuint size, uint flags);

    // Recording

    [DllImport(Runtime, CallingConvention = C)]
    public static extern IntPtr stance_recorder_create(Instance instance, RecorderOptions* options, Error* error);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern Status stance_recorder_write(IntPtr recorder, IntPtr writer, IntPtr context);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern void stance_recorder_destroy(IntPtr recorder);

    // The debugger

    [DllImport(Attach, CallingConvention = C)]
    public static extern IntPtr stance_debugger_create(DebuggerOptions* options, Error* error);

    [DllImport(Attach, CallingConvention = C)]
    public static extern void stance_debugger_destroy(IntPtr debugger);

    [DllImport(Attach, CallingConvention = C)]
    public static extern Status stance_debugger_add_group(IntPtr debugger, IntPtr group, byte* name);

    [DllImport(Attach, CallingConvention = C)]
    public static extern Status stance_debugger_remove_group(IntPtr debugger, IntPtr group);

    [DllImport(Attach, CallingConvention = C)]
    public static extern byte stance_debugger_update(IntPtr debugger);

    [DllImport(Attach, CallingConvention = C)]
    public static extern byte* stance_debugger_status(IntPtr debugger);

    // The rig

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern void stance_rig_mix(BoneMixer* mixer, float degrees, float weight);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern float stance_rig_flush(BoneMixer* mixer, float restDegrees);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern byte stance_rig_reach(RigVector root, RigVector target, float upperLength, float lowerLength, Bend bend, Limb* limb);

    [DllImport(Runtime, CallingConvention = C)]
    public static extern byte stance_rig_nearest_wall(RigVector seeker, float radius, Wall* walls, nuint wallCount, WallContact* contact);

    [DllImport(Runtime, CallingConvention = C), SuppressGCTransition]
    public static extern RigVector stance_rig_gait_target(Gait* gait, float phase, float speed);

    // The compiler

    [DllImport(Compiler, CallingConvention = C)]
    public static extern IntPtr stance_compile_file(byte* path, CompileOptions* options, IntPtr* result);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern IntPtr stance_compile_memory(byte* text, nuint size, CompileOptions* options, IntPtr* result);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern void stance_compilation_destroy(IntPtr result);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern Status stance_compilation_status(IntPtr result);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern byte* stance_compilation_text(IntPtr result);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern nuint stance_compilation_diagnostics(IntPtr result, Diagnostic* items, nuint capacity, nuint diagnosticSize);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern byte* stance_compilation_table(IntPtr result, nuint* size);

    [DllImport(Compiler, CallingConvention = C)]
    public static extern byte* stance_compilation_file(IntPtr result, nuint index);
}
