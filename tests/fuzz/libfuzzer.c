// Joins libFuzzer to the target that STANCE_FUZZ_TARGET names. Its seeds go to the folder STANCE_FUZZ_SEEDS.
#include "fuzz/fuzz.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

enum { STRUCTURED_PERCENT = 70 };

static const fuzz_target *target;
static const char *seed_folder;

static void write_seed(const void *bytes, size_t size)
{
    static unsigned count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%u", seed_folder, count++);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size);
    REQUIRE(fclose(file) == 0);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("STANCE_FUZZ_TARGET");
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        if (!name)
            puts((*each)->name);
        else if (strcmp(name, (*each)->name) == 0)
            target = *each;
    }
    if (name && !target)
        fprintf(stderr, "no fuzz target is named '%s'\n", name);
    if (!target)
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    if ((seed_folder = getenv("STANCE_FUZZ_SEEDS")))
        target->give_seeds(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target->run(bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    random_source random = random_stream(seed, 0);
    size_t changed = target->mutate && random_chance(&random, STRUCTURED_PERCENT)
                         ? target->mutate(bytes, size, capacity, &random)
                         : 0;
    return changed ? changed : LLVMFuzzerMutate(bytes, size, capacity);
}
