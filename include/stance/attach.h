// Attaches a game to `stance debug`. This is a library of its own, stance-attach, which a release leaves out.
//
//     stance_debugger *debugger = stance_debugger_create(NULL, NULL);
//     stance_debugger_add_group(debugger, heroes, "heroes");
//     ...
//     stance_debugger_update(debugger); // once a frame
//
// Nothing here blocks or starts a thread. The game and `stance debug` may start and end in any order. Every
// function takes a NULL debugger and then does nothing, so a game can leave its calls in place.
//
// These functions use all the groups that were added, so no other thread may use those meanwhile.
#ifndef STANCE_ATTACH_H
#define STANCE_ATTACH_H

#include <stance/stance.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stance_debugger stance_debugger;

// Gets the table of an edit that the user pushes, and moves the group to it, as with stance_chart_load and
// stance_group_reload. The bytes are not kept. The user sees any status but STANCE_OK.
typedef stance_status (*stance_edit_handler)(stance_group *group, const void *table, size_t size,
                                             void *context);

// Gives the name under which the page lists an instance, or NULL. The text is copied before the next call. It
// must only read.
typedef const char *(*stance_namer)(stance_group *group, stance_handle handle, void *context);

typedef struct stance_debugger_options {
    uint32_t size;
    uint32_t flags;   // none yet
    const char *game; // the name under which the page lists the game
    // The URL that `stance debug` prints. The default is the variable STANCE_DEBUG, or else the URL of the
    // debugger that this user started last.
    const char *url;
    const stance_allocator *allocator;
    void *context; // for the next two
    // By default the library reloads the group itself, and frees the new chart once the group has left it.
    stance_edit_handler on_edit;
    stance_namer name_instance;
} stance_debugger_options;

// Sets every option to its default. `size` is `sizeof *options`.
STANCE_API void stance_debugger_options_init(stance_debugger_options *options, size_t size);

// Strings are copied. Returns NULL and fills `error`, if given, on failure: STANCE_ERROR_ARGUMENT for a URL
// that `stance debug` cannot have printed, and STANCE_ERROR_VERSION if the runtime is of another release.
STANCE_API stance_debugger *stance_debugger_create(const stance_debugger_options *options,
                                                   stance_error *error);

// Disconnects, and lets go of what the user has held or paused. Not from inside a callback of these options.
STANCE_API void stance_debugger_destroy(stance_debugger *debugger);

// Lists a group in the page under `name` or, for NULL, its chart's name. It leaves the list when it is
// destroyed or removed. STANCE_ERROR_LIMIT past 256 groups.
STANCE_API stance_status stance_debugger_add_group(stance_debugger *debugger, stance_group *group,
                                                   const char *name);
STANCE_API stance_status stance_debugger_remove_group(stance_debugger *debugger, stance_group *group);

// Looks for the debugger once a second, sends what has been recorded, and does what the user has asked for.
// Call it once a frame, outside any tick. Returns whether the debugger is connected.
STANCE_API bool stance_debugger_update(stance_debugger *debugger);

// Static text that says whether the debugger is connected, and if not, why. Never NULL.
STANCE_API const char *stance_debugger_status(const stance_debugger *debugger);

#ifdef __cplusplus
}
#endif

#endif
