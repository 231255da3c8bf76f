// Runs each fuzz target on its seeds, on some changes of them, and on the inputs that once found a fault.
#include "fuzz/fuzz.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { CHANGES_OF_A_SEED = 2, ROOM_TO_GROW = 256, VARIATIONS = 40 };

static const fuzz_target *target;
static size_t inputs_run;

static void run_input(const void *bytes, size_t size)
{
    target->run(bytes, size);
    inputs_run++;
}

static void run_with_changes(const void *bytes, size_t size)
{
    run_input(bytes, size);
    uint8_t *copy = malloc(size + ROOM_TO_GROW);
    random_source random = random_stream(inputs_run, 0);
    for (int round = random_seed_count(CHANGES_OF_A_SEED); round--;) {
        memcpy(copy, bytes, size);
        size_t changed = target->mutate ? target->mutate(copy, size, size + ROOM_TO_GROW, &random) : 0;
        if (!changed)
            copy[random_below(&random, (int)size)] = (uint8_t)random_next(&random);
        run_input(copy, changed ? changed : size);
    }
    free(copy);
}

static void replay(const fuzz_target *chosen)
{
    target = chosen;
    run_input("", 0);
    target->give_seeds(run_with_changes);
    ck_assert_uint_gt(inputs_run, 1);
    for (fuzz_variation = 0; fuzz_variation < VARIATIONS; fuzz_variation++)
        seed_files(run_input, text_of("tests/fuzz/kept/%s/*", target->name));
    fuzz_variation = 0;
}

#define DEFINE_TEST(name)                        \
    START_TEST(name##_target_keeps_its_promises) \
    {                                            \
        replay(&name##_target);                  \
    }                                            \
    END_TEST
FUZZ_TARGETS(DEFINE_TEST)

#define LIST_TEST(name) name##_target_keeps_its_promises,
SUITE("fuzz", FUZZ_TARGETS(LIST_TEST))
