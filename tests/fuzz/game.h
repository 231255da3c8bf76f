// What the fuzz targets that run a chart share, on top of the random player.
#ifndef TESTS_FUZZ_GAME_H
#define TESTS_FUZZ_GAME_H

#include "fuzz/fuzz.h"
#include "support/random_chart.h"
#include "support/random_player.h"

typedef enum { OF_INSTANCE, OF_GROUP, AS_SAVE, STATE_FORMS } state_form;

// A snapshot or a save, in the arena.
file_contents write_state(arena *memory, stance_instance instance, state_form form, uint32_t flags);
stance_status read_state(stance_instance instance, state_form form, file_contents state, uint32_t flags);

bool are_equal(file_contents one, file_contents other);

// What the runtime writes, it accepts again.
void require_state_accepted(stance_instance instance);

// Whether to go on with a chart that has looped, which takes a thousand steps in each tick.
bool is_worth_going_on(random_source *random);

// Plays up to so many ticks of a script with extreme values.
void play_at_random(random_player *player, int ticks, random_source *random);

// Describes a chart, plays it, saves and restores it, reloads it, and despawns it. Returns the transcript.
const char *exercise_chart(arena *memory, const stance_chart *chart, uint32_t flags, int ticks,
                           uint64_t seed);

enum { STOCK_CHARTS = 48, STOCK_EDITS = 3 };

// Makes the text of a stock chart.
random_options stock_options(unsigned number, unsigned edit);

// The table of a random chart, or of an edit of it, and the chart itself. Both last as long as the process.
file_contents stock_table(unsigned number, unsigned edit);
const stance_chart *stock_chart(unsigned number, unsigned edit);

void load_stock_charts(void);

#endif
