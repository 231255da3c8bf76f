// The calls by which package/debugger.mjs drives the game's side of the debugger. It is compiled in one piece
// with src/attach, whose socket it replaces.
#include "attach/session.h"
#include "web/binding.h"

stance_debugger *EXPORT(web_debugger_create)(const char *game);
void EXPORT(web_debugger_destroy)(stance_debugger *d);
bool EXPORT(web_debugger_begin)(stance_debugger *d, const char *key);
void EXPORT(web_debugger_end)(stance_debugger *d);
bool EXPORT(web_debugger_is_open)(const stance_debugger *d);
bool EXPORT(web_debugger_receive)(stance_debugger *d, const uint8_t *bytes, size_t size);
const uint8_t *EXPORT(web_debugger_output)(stance_debugger *d, size_t *size);
void EXPORT(web_debugger_sent)(stance_debugger *d, size_t size);

IMPORT(edit) stance_status host_edit(stance_group *group, const void *table, size_t size, void *context);
IMPORT(nameOf) const char *host_name_of(stance_group *group, uint32_t slot);

static const char *name_instance(stance_group *group, stance_handle handle, void *context)
{
    (void)context;
    return host_name_of(group, stance_handle_slot(handle));
}

stance_debugger *web_debugger_create(const char *game)
{
    stance_debugger_options options = {.size = sizeof options,
                                       .game = game,
                                       .allocator = web_allocator(),
                                       .on_edit = host_edit,
                                       .name_instance = name_instance};
    return session_create(&options, sizeof(stance_debugger), NULL);
}

void web_debugger_destroy(stance_debugger *d)
{
    session_end(d);
    session_destroy(d);
}

bool web_debugger_begin(stance_debugger *d, const char *key)
{
    return session_begin(d, key);
}

void web_debugger_end(stance_debugger *d)
{
    session_end(d);
}

bool web_debugger_is_open(const stance_debugger *d)
{
    return d->state == SESSION_OPEN;
}

bool web_debugger_receive(stance_debugger *d, const uint8_t *bytes, size_t size)
{
    return session_receive(d, bytes, size);
}

const uint8_t *web_debugger_output(stance_debugger *d, size_t *size)
{
    return session_output(d, size);
}

void web_debugger_sent(stance_debugger *d, size_t size)
{
    session_sent(d, size);
}
