// An assertion for code that runs both under check and in programs without it.
#ifndef TESTS_SUPPORT_REQUIRE_H
#define TESTS_SUPPORT_REQUIRE_H

#include <stdint.h>

#define REQUIRE(condition) ((condition) ? (void)0 : requirement_failed(#condition, __FILE__, __LINE__))

// Prints the condition and aborts.
_Noreturn void requirement_failed(const char *condition, const char *file, int line);

// A failure prints this too, unless it is 0.
extern uint64_t seed_under_test;

#endif
