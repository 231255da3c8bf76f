// A game that knows nothing of its chart, plays it at random, and holds the runtime to its promises.
#ifndef TESTS_FUZZ_GAME_H
#define TESTS_FUZZ_GAME_H

#include "fuzz/fuzz.h"
#include "support/random_chart.h"

enum { MOST_OPEN_WINDOWS = 64, EVERY_REPORT = (1 << (STANCE_REPORT_DESPAWN + 1)) - 1 };

typedef struct open_window {
    stance_id layer, window;
    uint32_t slot, generation;
} open_window;

// Follows the reports of one group. All zero is ready for use.
typedef struct listener {
    open_window open[MOST_OPEN_WINDOWS];
    size_t open_count;
    uint64_t digest; // of all that was heard
    bool has_heard_never;
    bool has_lost_track; // a restore has moved windows without a word, or too many are open
} listener;

// Adds a number to a digest. Two runs that must agree are compared by theirs.
uint64_t mix(uint64_t digest, uint64_t number);

// A `never` that stays true is reported again whenever its instance is stepped, so only the first counts.
uint64_t mix_status(uint64_t digest, stance_status status);

// A stance_callback: the report is whole, and a window opens and closes by turns.
void hear_report(const stance_report *report, void *context);

void require_windows_closed(const listener *ear);

// The kinds of report to ask for. With fewer of them, the runtime takes other paths.
uint32_t pick_reports(random_source *random);

// A group whose reports go to the listener.
stance_group *create_heard_group(const stance_chart *chart, uint32_t flags, listener *ear,
                                 random_source *random);

// An item of a kind, or one that is all zero if the chart has none.
stance_item pick_item(const stance_chart *chart, uint32_t kind, random_source *random);

// A value that fits an input or a parameter, and is often extreme.
stance_value pick_value(const stance_chart *chart, const stance_item *item, random_source *random);

stance_time pick_tick(random_source *random);

stance_status set_any_input(stance_instance instance, random_source *random);
stance_status send_any_event(stance_instance instance, random_source *random);

// No state is active without its parent or beside a sibling. After a tick, none lacks a child either.
void require_legal_states(stance_instance instance, bool has_ticked);

// Asks every query, checks the range of each answer, and returns their digest.
uint64_t require_sound_queries(stance_instance instance, random_source *random);

typedef enum { OF_INSTANCE, OF_GROUP, AS_SAVE, STATE_FORMS } state_form;

// A snapshot or a save, in the arena.
file_contents write_state(arena *memory, stance_instance instance, state_form form, uint32_t flags);
stance_status read_state(stance_instance instance, state_form form, file_contents state, uint32_t flags);

bool are_equal(file_contents one, file_contents other);

// What the runtime writes, it accepts again.
void require_state_accepted(stance_instance instance);

// Whether to tick again after this status. A chart that loops takes a thousand steps in each tick.
bool is_worth_going_on(stance_status status, random_source *random);

// Sets, sends and ticks, with the checks of the configuration and the queries after each tick. Returns a
// digest.
uint64_t play_at_random(stance_instance instance, int ticks, random_source *random);

// Describes a chart, plays it, saves and restores it, reloads it, and despawns it. Returns a digest of all
// that.
uint64_t exercise_chart(const stance_chart *chart, uint32_t flags, int ticks, uint64_t seed);

enum { STOCK_CHARTS = 48, STOCK_EDITS = 3 };

// Makes the text of a stock chart, and scripts for it.
random_options stock_options(unsigned number, unsigned edit);

// The table of a random chart, or of an edit of it, and the chart itself. Both last as long as the process.
file_contents stock_table(unsigned number, unsigned edit);
const stance_chart *stock_chart(unsigned number, unsigned edit);

void load_stock_charts(void);

#endif
