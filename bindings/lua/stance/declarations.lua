-- The part of the C headers that this module uses. The tests compare each line and each constant with the headers.
--
-- LuaJIT cannot compile a call that passes a struct by value, so instances go by their handles.

local declarations = { VERSION = "1.1.0" }

declarations.text = [[
typedef int32_t stance_status;
typedef int64_t stance_time;
typedef uint64_t stance_id;
typedef uint64_t stance_handle;
typedef struct stance_allocator stance_allocator;
typedef struct stance_chart stance_chart;
typedef struct stance_chart_options stance_chart_options;
typedef struct stance_group stance_group;
typedef struct stance_recorder stance_recorder;
typedef struct stance_compilation stance_compilation;
typedef struct stance_debugger stance_debugger;

typedef struct stance_error { stance_status status; const char *message; } stance_error;
typedef struct stance_instance { stance_group *group; uint32_t slot; uint32_t generation; } stance_instance;
typedef struct stance_value {
  uint32_t type; uint32_t reserved;
  union { bool boolean; int32_t integer; float real; stance_time duration; stance_id member; } as;
} stance_value;
typedef struct stance_item {
  stance_id id; stance_time length; const char *name; const char *file; uint32_t line; uint32_t index; uint32_t flags;
  uint32_t parent; uint32_t type; uint32_t first; uint32_t count; uint32_t reserved;
} stance_item;
typedef struct stance_report {
  stance_time time; stance_id id; stance_id layer; stance_id previous; stance_time fade; stance_time start; double rate;
  stance_instance instance; void *user; const char *name; const char *layer_name; const char *file;
  const stance_value *arguments; uint32_t argument_count; uint32_t kind; uint32_t index; uint32_t layer_index;
  uint32_t line; stance_status status; uint32_t loop; uint32_t reserved; stance_handle handle; uint32_t item_kind;
  uint32_t flags;
} stance_report;
typedef struct stance_group_options {
  uint32_t size; uint32_t flags; uint32_t capacity; uint32_t reports; uint32_t report_room; uint32_t event_room;
  const stance_allocator *allocator; void *context;
} stance_group_options;
typedef struct stance_stats {
  uint64_t wakes; uint64_t guard_searches; uint64_t bytes; uint32_t instance_bytes; uint32_t instances; uint32_t slots;
  uint32_t capacity;
} stance_stats;
typedef struct stance_sample {
  stance_id layer; stance_id clip; stance_time time; double phase; double rate; double weight; const char *layer_name;
  const char *clip_name; uint32_t layer_index; uint32_t clip_index; uint32_t frame; uint32_t cycles; uint32_t flags;
  uint32_t slot;
} stance_sample;
typedef struct stance_compact_sample {
  uint32_t slot; uint16_t clip_index; uint16_t layer_index; float phase; float weight;
} stance_compact_sample;
typedef struct stance_timer {
  stance_time left; stance_id state; uint32_t state_index; uint32_t transition_index; uint32_t line; uint32_t repeats;
} stance_timer;
typedef struct stance_held_event {
  stance_time left; stance_id id; const char *name; uint32_t index; uint32_t reserved;
} stance_held_event;
typedef void (*stance_batch_predicate)(void *const *, bool *, size_t, void *);

const char *stance_version(void);
const char *stance_status_message(stance_status);
stance_time stance_seconds(double);

stance_chart *stance_chart_load(const void *, size_t, const stance_chart_options *, stance_error *);
void stance_chart_destroy(stance_chart *);
uint32_t stance_chart_fps(const stance_chart *);
uint32_t stance_chart_count(const stance_chart *, uint32_t);
stance_status stance_chart_item(const stance_chart *, uint32_t, uint32_t, stance_item *, size_t);
size_t stance_chart_path(const stance_chart *, uint32_t, char *, size_t);

stance_group *stance_group_create(const stance_chart *, const stance_group_options *, stance_error *);
stance_status stance_group_destroy(stance_group *);
stance_status stance_group_stats(const stance_group *, stance_stats *, size_t);
stance_status stance_group_reload(stance_group *, const stance_chart *);
stance_status stance_group_snapshot(const stance_group *, void *, size_t, size_t *, uint32_t);
stance_status stance_group_restore(stance_group *, const void *, size_t, uint32_t);
stance_status stance_bind_batch_predicate(stance_group *, stance_id, stance_batch_predicate, void *);
stance_status stance_tick(stance_group *, stance_time);
stance_status stance_borrow_reports(stance_group *, const stance_report **, size_t *, size_t);

stance_status stance_set_bool_column(stance_group *, stance_id, uint32_t, const bool *, size_t, size_t);
stance_status stance_set_int_column(stance_group *, stance_id, uint32_t, const int32_t *, size_t, size_t);
stance_status stance_set_float_column(stance_group *, stance_id, uint32_t, const float *, size_t, size_t);
stance_status stance_set_duration_column(stance_group *, stance_id, uint32_t, const stance_time *, size_t, size_t);
stance_status stance_set_enum_column(stance_group *, stance_id, uint32_t, const stance_id *, size_t, size_t);
stance_status stance_group_curve(const stance_group *, stance_id, uint32_t, float *, size_t, size_t);
stance_status stance_group_travel(const stance_group *, stance_id, uint32_t, float *, size_t, size_t);
size_t stance_group_compact_pose(const stance_group *, uint32_t, size_t, stance_compact_sample *, size_t);

uint32_t stance_handle_slot(stance_handle);
stance_handle stance_handle_at(stance_group *, uint32_t);
stance_handle stance_handle_spawn(stance_group *, void *);
stance_status stance_handle_despawn(stance_group *, stance_handle);
bool stance_handle_alive(stance_group *, stance_handle);
stance_status stance_handle_set_user(stance_group *, stance_handle, void *);
stance_status stance_handle_set_seed(stance_group *, stance_handle, uint64_t);
stance_status stance_handle_set_time_scale(stance_group *, stance_handle, float);
float stance_handle_time_scale(stance_group *, stance_handle);
stance_status stance_handle_tick_instance(stance_group *, stance_handle, stance_time);
stance_status stance_handle_set_bool(stance_group *, stance_handle, stance_id, bool);
stance_status stance_handle_set_int(stance_group *, stance_handle, stance_id, int32_t);
stance_status stance_handle_set_float(stance_group *, stance_handle, stance_id, float);
stance_status stance_handle_set_duration(stance_group *, stance_handle, stance_id, stance_time);
stance_status stance_handle_set_enum(stance_group *, stance_handle, stance_id, stance_id);
stance_status stance_handle_send(stance_group *, stance_handle, stance_id, const stance_value *, size_t);
stance_status stance_handle_get(stance_group *, stance_handle, stance_id, stance_value *);
stance_status stance_handle_get_blend_point(stance_group *, stance_handle, stance_id, float *, float *);
stance_time stance_handle_clock(stance_group *, stance_handle);
bool stance_handle_done(stance_group *, stance_handle);
bool stance_handle_in(stance_group *, stance_handle, stance_id);
stance_time stance_handle_elapsed(stance_group *, stance_handle, stance_id);
stance_time stance_handle_timer_left(stance_group *, stance_handle, stance_id);
bool stance_handle_finished(stance_group *, stance_handle, stance_id);
float stance_handle_progress(stance_group *, stance_handle, stance_id);
stance_time stance_handle_remaining(stance_group *, stance_handle, stance_id);
bool stance_handle_playing(stance_group *, stance_handle, stance_id);
bool stance_handle_during(stance_group *, stance_handle, stance_id);
bool stance_handle_layer_during(stance_group *, stance_handle, stance_id, stance_id);
double stance_handle_curve(stance_group *, stance_handle, stance_id);
double stance_handle_travel(stance_group *, stance_handle, stance_id);
size_t stance_handle_pose(stance_group *, stance_handle, stance_sample *, size_t, size_t);
size_t stance_handle_active_states(stance_group *, stance_handle, stance_item *, size_t, size_t);
size_t stance_handle_timers(stance_group *, stance_handle, stance_timer *, size_t, size_t);
size_t stance_handle_held_events(stance_group *, stance_handle, stance_held_event *, size_t, size_t);
stance_status stance_handle_snapshot(stance_group *, stance_handle, void *, size_t, size_t *, uint32_t);
stance_status stance_handle_restore(stance_group *, stance_handle, const void *, size_t, uint32_t);
stance_status stance_handle_save(stance_group *, stance_handle, void *, size_t, size_t *, uint32_t);
stance_status stance_handle_load_save(stance_group *, stance_handle, const void *, size_t, uint32_t);

typedef void (*stance_writer)(const char *, size_t, void *);
typedef struct stance_recorder_options {
  uint32_t size; uint32_t memory; stance_time keep; const char *name;
} stance_recorder_options;
stance_recorder *stance_handle_recorder_create(stance_group *, stance_handle, const stance_recorder_options *,
  stance_error *);
stance_status stance_recorder_write(const stance_recorder *, stance_writer, void *);
void stance_recorder_destroy(stance_recorder *);

typedef struct stance_rig_vector { float x; float y; } stance_rig_vector;
typedef struct stance_rig_mixer { uint64_t sums[3]; } stance_rig_mixer;
typedef struct stance_rig_limb {
  stance_rig_vector joint; stance_rig_vector tip; float upper_degrees; float lower_degrees;
} stance_rig_limb;
typedef struct stance_rig_wall { stance_rig_vector start; stance_rig_vector end; } stance_rig_wall;
typedef struct stance_rig_contact {
  stance_rig_vector point; stance_rig_vector normal; float distance; uint32_t wall;
} stance_rig_contact;
typedef struct stance_rig_gait {
  stance_rig_vector rest; stance_rig_vector radii; float lift; float full_speed;
} stance_rig_gait;
void stance_rig_mix(stance_rig_mixer *, float, float);
float stance_rig_flush(stance_rig_mixer *, float);
bool stance_rig_reach(stance_rig_vector, stance_rig_vector, float, float, int32_t, stance_rig_limb *);
bool stance_rig_nearest_wall(stance_rig_vector, float, const stance_rig_wall *, size_t, stance_rig_contact *);
stance_rig_vector stance_rig_gait_target(const stance_rig_gait *, float, float);

typedef bool (*stance_file_reader)(const char *, const void **, size_t *, void *);
typedef struct stance_compile_options {
  uint32_t size; uint32_t flags; const stance_allocator *allocator; const char *name; stance_file_reader read;
  void *context;
} stance_compile_options;
typedef struct stance_diagnostic {
  const char *file; const char *code; const char *message; const char *help; uint32_t severity; uint32_t line;
  uint32_t column; uint32_t end_line; uint32_t end_column; uint32_t reserved;
} stance_diagnostic;
stance_chart *stance_compile_file(const char *, const stance_compile_options *, stance_compilation **);
stance_chart *stance_compile_memory(const void *, size_t, const stance_compile_options *, stance_compilation **);
void stance_compilation_destroy(stance_compilation *);
const char *stance_compilation_text(const stance_compilation *);
size_t stance_compilation_diagnostics(const stance_compilation *, stance_diagnostic *, size_t, size_t);
const void *stance_compilation_table(const stance_compilation *, size_t *);
const char *stance_compilation_file(const stance_compilation *, size_t);

typedef stance_status (*stance_edit_handler)(stance_group *, const void *, size_t, void *);
typedef const char *(*stance_namer)(stance_group *, stance_handle, void *);
typedef struct stance_debugger_options {
  uint32_t size; uint32_t flags; const char *game; const char *url; const stance_allocator *allocator; void *context;
  stance_edit_handler on_edit; stance_namer name_instance;
} stance_debugger_options;
stance_debugger *stance_debugger_create(const stance_debugger_options *, stance_error *);
void stance_debugger_destroy(stance_debugger *);
stance_status stance_debugger_add_group(stance_debugger *, stance_group *, const char *);
stance_status stance_debugger_remove_group(stance_debugger *, stance_group *);
bool stance_debugger_update(stance_debugger *);
const char *stance_debugger_status(const stance_debugger *);
]]

-- Each is named as in the headers, without STANCE_.
declarations.constants = {
  SECOND = 705600000, NO_INDEX = 0xFFFFFFFF,
  OK = 0, ERROR_MEMORY = 1, ERROR_ARGUMENT = 2, ERROR_STALE = 3, ERROR_TYPE = 5, ERROR_BUSY = 6, ERROR_BUFFER = 8,
  ERROR_LOOP = 12, ERROR_NEVER = 13,
  BOOL = 0, INT = 1, FLOAT = 2, DURATION = 3, ENUM = 4,
  ITEM_STATE = 0, ITEM_VALUE = 1, ITEM_EVENT = 2, ITEM_SIGNAL = 3, ITEM_LAYER = 4, ITEM_MOTION = 5, ITEM_MARKER = 6,
  ITEM_WINDOW = 7, ITEM_MEMBER = 9, ITEM_PARAMETER = 10, ITEM_CURVE = 13, ITEM_TRAVEL = 14, ITEM_TIMER = 15,
  ITEM_HISTORY = 16,
  IS_LEAF = 0x1, IS_PARALLEL = 0x2, IS_FINAL = 0x4, IS_INPUT = 0x8, IS_PREDICATE = 0x10, IS_VAR = 0x20,
  IS_LOOP = 0x80, IS_BLEND = 0x100, IS_OUTGOING = 0x400, IS_PINGPONG = 0x800, IS_EASED = 0x1000, IS_SYNCED = 0x2000,
  REPORT_PLAY = 0, REPORT_STOP = 1, REPORT_EMIT = 2, REPORT_MARKER = 3, REPORT_OPEN = 4, REPORT_CLOSE = 5,
  REPORT_FINISH = 6, REPORT_DONE = 7, REPORT_ERROR = 8, REPORT_ENTER = 9, REPORT_EXIT = 10, REPORT_TRANSITION = 11,
  REPORT_RATE = 12, REPORT_DESPAWN = 13, REPORT_LOST = 14, REPORT_HELD = 15, REPORT_TAKEN = 16, REPORT_EXPIRED = 17,
  REPORT_DISCARDED = 18, REPORT_IGNORED = 19,
  GROUP_CHECK_NEVER = 1, SNAPSHOT_TRUSTED = 1, SAVE_ANY_CHART = 2, COMPILE_STRIP = 1, SEVERITY_ERROR = 0,
}

return declarations
