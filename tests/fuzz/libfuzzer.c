// Joins libFuzzer to the target that STANCE_FUZZ_TARGET names. STANCE_FUZZ_SECONDS limits its processor time.
// With STANCE_FUZZ_SEEDS, the program only writes the target's seeds to that folder.
#include "fuzz/fuzz.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

enum { STRUCTURED_PERCENT = 70, STAGE_PERCENT = 15, SLOW_CLOCKS = CLOCKS_PER_SEC / 50 };

// The linker's bounds of the coverage counters, if it is one for ELF.
extern uint8_t counters_start[] __asm__("__start___sancov_cntrs") __attribute__((weak));
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs") __attribute__((weak));

static const fuzz_target *target;
static const char *seed_folder;
static bool is_timed;

static void write_seed(const void *bytes, size_t size)
{
    static unsigned count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%u", seed_folder, count++);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size);
    REQUIRE(fclose(file) == 0);
}

// On this signal libFuzzer finishes its input, prints its figures and ends.
static void ask_to_stop(int cause)
{
    (void)cause;
    raise(SIGUSR1);
}

// libFuzzer's own limit is on wall time, of which a busy machine gives it an unknown share.
static void limit_processor_time(long seconds)
{
    REQUIRE(sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = ask_to_stop}, NULL) == 0);
    REQUIRE(setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL) == 0);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("STANCE_FUZZ_TARGET"), *seconds = getenv("STANCE_FUZZ_SECONDS");
    for (const fuzz_target *const *each = fuzz_targets; name && *each; each++)
        if (strcmp(name, (*each)->name) == 0)
            target = *each;
    if (!target) {
        fputs("STANCE_FUZZ_TARGET must name a target in tests/fuzz/fuzz.h\n", stderr);
        exit(EXIT_FAILURE);
    }
    if ((seed_folder = getenv("STANCE_FUZZ_SEEDS"))) {
        target->give_seeds(write_seed);
        exit(EXIT_SUCCESS);
    }
    if (target->prepare)
        target->prepare();
    is_timed = seconds && *seconds;
    if (is_timed)
        limit_processor_time(strtol(seconds, NULL, 10));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clock_t start = clock();
    target->run(bytes, size);
    // A slow input is checked but seems to reach nothing, or its offspring would soon take all of the time.
    if (is_timed && clock() - start > SLOW_CLOCKS)
        memset(counters_start, 0, (uintptr_t)counters_end - (uintptr_t)counters_start);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    random_source random = random_stream(seed, 0);
    size_t changed = target->mutate && random_chance(&random, STRUCTURED_PERCENT)
                         ? target->mutate(bytes, size, capacity, &random)
                         : 0;
    if (changed)
        return changed;
    file_contents rest = {(const char *)bytes, size};
    for (int parts = random_chance(&random, STAGE_PERCENT) ? 0 : target->stage_parts; parts--;)
        take_part(&rest);
    size_t stage = rest.size && size <= capacity ? size - rest.size : 0;
    return stage + LLVMFuzzerMutate(bytes + stage, size - stage, capacity - stage);
}
