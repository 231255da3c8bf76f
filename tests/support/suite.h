// The entry point that every check suite shares.
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stddef.h>

// Runs the tests as one suite and returns the program's exit status.
int run_suite(const char *name, const TTest *const *tests, size_t count);

// Defines `main` for a suite of the listed tests.
#define SUITE(name, ...)                                             \
    int main(void)                                                   \
    {                                                                \
        const TTest *const tests[] = {__VA_ARGS__};                  \
        return run_suite(name, tests, sizeof tests / sizeof *tests); \
    }

#endif
