// Real time, for timeouts and polling.
#ifndef SYSTEM_CLOCK_H
#define SYSTEM_CLOCK_H

#include <stdint.h>

// Milliseconds from some moment in the past. Setting the computer's clock does not change it.
int64_t system_milliseconds(void);

void system_sleep(int milliseconds);

#endif
