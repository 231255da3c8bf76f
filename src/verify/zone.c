// The operations on zones.
#include "verify/zone.h"

// A wait of over three years counts as any longer one, which keeps sums from overflowing.
#define LONGEST_WAIT (INT64_C(1) << 56)

static int64_t sum(int64_t a, int64_t b)
{
    return a >= FOREVER || b >= FOREVER ? FOREVER : greater(lesser(a + b, FOREVER), -FOREVER);
}

static void charge(const zone *z)
{
    z->path->work->spent += 2 + z->count * z->count / 3;
}

static void log_variables(time_log *log, uint32_t later, uint32_t earlier, int64_t most)
{
    if (most < FOREVER)
        ARRAY_APPEND(log->memory, &log->bounds, (time_bound){later, earlier, most});
}

static void log_bound(const zone *z, uint32_t later, uint32_t earlier, int64_t most)
{
    if (z->log)
        log_variables(z->log, z->log->variables[z->moments[later]], z->log->variables[z->moments[earlier]],
                      most);
}

// Gives a moment a new variable, which lies within `moved` of the one that `origin` had.
static void log_move(const zone *z, uint32_t moment, uint32_t origin, interval moved)
{
    time_log *log = z->log;
    if (!log)
        return;
    uint32_t before = log->variables[origin], after = log->variable_count++;
    log->variables[moment] = after;
    log_variables(log, after, before, moved.high);
    log_variables(log, before, after, -moved.low);
}

static void bound_rows(zone *z, uint32_t later, uint32_t earlier, int64_t most)
{
    if (most >= z->most[later][earlier])
        return;
    if (sum(most, z->most[earlier][later]) < 0) {
        trail_end(z->path, TRAIL_IMPOSSIBLE);
        return;
    }
    charge(z);
    for (uint32_t i = 0; i < z->count; i++) {
        int64_t to_earlier = sum(z->most[i][later], most);
        for (uint32_t j = 0; j < z->count && to_earlier < FOREVER; j++)
            z->most[i][j] = lesser(z->most[i][j], sum(to_earlier, z->most[earlier][j]));
    }
}

static interval shortened(interval wait)
{
    return (interval){wait.low < -LONGEST_WAIT ? -FOREVER : lesser(wait.low, LONGEST_WAIT),
                      wait.high > LONGEST_WAIT ? FOREVER : greater(wait.high, -LONGEST_WAIT)};
}

void zone_assume(zone *z, uint32_t later, uint32_t earlier, interval difference)
{
    uint32_t a = zone_find(z, later), b = zone_find(z, earlier);
    difference = shortened(difference);
    log_bound(z, a, b, difference.high);
    log_bound(z, b, a, -difference.low);
    bound_rows(z, a, b, difference.high);
    bound_rows(z, b, a, -difference.low);
}

static uint32_t insert_row(zone *z, uint32_t moment)
{
    uint32_t row = z->count++;
    for (; z->moments[row - 1] > moment; row--) {
        z->moments[row] = z->moments[row - 1];
        memcpy(z->most[row], z->most[row - 1], z->count * sizeof **z->most);
    }
    z->moments[row] = moment;
    for (uint32_t i = 0; i < z->count; i++)
        memmove(&z->most[i][row + 1], &z->most[i][row], (z->count - 1 - row) * sizeof **z->most);
    charge(z);
    return row;
}

void zone_set(zone *z, uint32_t moment, interval wait)
{
    uint32_t row = zone_find(z, moment);
    if (!row && z->count == ZONE_CAPACITY) {
        trail_end(z->path, TRAIL_ABANDONED);
        return;
    }
    row = row ? row : insert_row(z, moment);
    wait = shortened(wait);
    for (uint32_t i = 0; i < z->count; i++) {
        z->most[row][i] = i == row ? 0 : sum(wait.high, z->most[0][i]);
        z->most[i][row] = i == row ? 0 : sum(z->most[i][0], -wait.low);
    }
    log_move(z, moment, MOMENT_NOW, wait);
}

void zone_remove(zone *z, uint32_t moment)
{
    uint32_t row = zone_find(z, moment);
    if (!row)
        return;
    charge(z);
    for (uint32_t i = row + 1; i < z->count; i++) {
        z->moments[i - 1] = z->moments[i];
        memcpy(z->most[i - 1], z->most[i], z->count * sizeof **z->most);
    }
    z->count--;
    for (uint32_t i = 0; i < z->count; i++)
        memmove(&z->most[i][row], &z->most[i][row + 1], (z->count - row) * sizeof **z->most);
}

void zone_shift(zone *z, uint32_t moment, int64_t time)
{
    uint32_t row = zone_find(z, moment);
    for (uint32_t i = 0; i < z->count; i++) {
        if (i == row)
            continue;
        z->most[row][i] = sum(z->most[row][i], time);
        z->most[i][row] = sum(z->most[i][row], -time);
    }
    log_move(z, moment, moment, only(time));
}

bool zone_is_due(zone *z, uint32_t moment)
{
    uint32_t row = zone_find(z, moment);
    if (!row || z->most[0][row] < 0)
        return false;
    if (z->most[row][0] <= 0)
        return true;
    bool is_due = trail_choose(z->path, 2) == 1;
    zone_assume(z, moment, MOMENT_NOW, is_due ? only(0) : (interval){1, FOREVER});
    return is_due;
}

static bool is_deadline(const zone *z, uint32_t row)
{
    return row && z->moments[row] < z->first_entry;
}

bool zone_may_have_due(const zone *z)
{
    for (uint32_t row = 1; row < z->count; row++)
        if (is_deadline(z, row) && z->most[0][row] >= 0)
            return true;
    return false;
}

void zone_let_time_pass(zone *z)
{
    for (uint32_t column = 1; column < z->count; column++) {
        int64_t most = FOREVER;
        for (uint32_t row = 1; row < z->count && is_deadline(z, row); row++)
            most = lesser(most, sum(z->most[row][column], -1));
        z->most[0][column] = most;
    }
    charge(z);
}

void zone_log_passage(zone *z)
{
    log_move(z, MOMENT_NOW, MOMENT_NOW, (interval){0, FOREVER});
    for (uint32_t row = 1; row < z->count && is_deadline(z, row); row++)
        log_bound(z, 0, row, -1);
}

static void tighten(zone *z)
{
    for (uint32_t via = 0; via < z->count; via++) {
        charge(z);
        for (uint32_t i = 0; i < z->count; i++)
            for (uint32_t j = 0; j < z->count; j++)
                z->most[i][j] = lesser(z->most[i][j], sum(z->most[i][via], z->most[via][j]));
    }
}

void zone_forget_past(zone *z, int64_t horizon)
{
    bool any = false;
    for (uint32_t entry = z->count - 1; entry && !is_deadline(z, entry); entry--)
        for (uint32_t i = 0; i < z->count; i++) {
            any |=
                (z->most[i][entry] > horizon && z->most[i][entry] < FOREVER) || z->most[entry][i] < -horizon;
            z->most[i][entry] = z->most[i][entry] > horizon ? FOREVER : z->most[i][entry];
            z->most[entry][i] = greater(z->most[entry][i], -horizon);
        }
    if (any)
        tighten(z);
}

void zone_forget_all(zone *z)
{
    for (uint32_t i = 0; i < z->count; i++)
        for (uint32_t j = 0; j < z->count; j++) {
            bool is_ordered = !is_deadline(z, i) && (j == 0 || is_deadline(z, j));
            z->most[i][j] = i == j ? 0 : !is_ordered ? FOREVER : j && z->most[0][j] < 0 ? -1 : 0;
        }
}
