// The URL of `stance debug`, which both it and a game read.
#ifndef ATTACH_ADDRESS_H
#define ATTACH_ADDRESS_H

#include "attach/wire.h"

#define URL_VARIABLE "STANCE_DEBUG"

// The user's file that has the URL of the debugger that was started last.
#define URL_NOTE "stance-debug"

enum { URL_SIZE = 128, SECRET_LENGTH = 2 * KEY_LENGTH };

typedef struct {
    uint16_t port;
    char secret[SECRET_LENGTH + 1];
} debugger_address;

static inline bool skip_prefix(const char **text, const char *prefix)
{
    bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

// Takes "http://127.0.0.1:PORT/SECRET/" with no other host, and white space around it.
static inline bool read_address(const char *url, debugger_address *address)
{
    static const char space[] = " \t\r\n";
    uint32_t port = 0;
    url += strspn(url, space);
    if (!skip_prefix(&url, "http://127.0.0.1:") && !skip_prefix(&url, "http://localhost:"))
        return false;
    for (; *url >= '0' && *url <= '9' && port <= UINT16_MAX; url++)
        port = 10 * port + (uint32_t)(*url - '0');
    if (!port || port > UINT16_MAX || !skip_prefix(&url, "/") ||
        strspn(url, "0123456789abcdef") != SECRET_LENGTH)
        return false;
    *address = (debugger_address){.port = (uint16_t)port};
    memcpy(address->secret, url, SECRET_LENGTH);
    url += SECRET_LENGTH;
    skip_prefix(&url, "/");
    return !url[strspn(url, space)];
}

#endif
