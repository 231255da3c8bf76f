// Stands in for server.c, in a build without libmicrohttpd.
#include "debugger/debugger.h"

const char *debugger_lack(void)
{
    return "this build has no debugger, which needs libmicrohttpd 0.9.73 or later; "
           "install that ('make setup' does) and build Stance again";
}

bool debugger_serve(debugger *d, intptr_t listener, const volatile sig_atomic_t *is_stopped)
{
    (void)d;
    (void)listener;
    (void)is_stopped;
    return false;
}
