// A build of a game for testers, which links the attach library. It looks for no debugger.
#include <stance/attach.h>

#include <stdio.h>

int main(void)
{
    stance_debugger *debugger = stance_debugger_create(NULL, NULL);
    puts(stance_debugger_status(debugger));
    stance_debugger_destroy(debugger);
    return 0;
}
