// Prints rows as they come, and puts the tables and the plot into the manual.
#include "bench/results.h"

#include "bench/measure.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define TABLES_START "<!-- tables: written by make bench-docs -->\n"
#define TABLES_END "<!-- end of tables -->\n"

static void print_json(const row *r)
{
    printf("{\"workload\":\"%s\",\"contender\":\"%s\"", r->workload, r->contender);
    if (r->unit)
        printf(",\"%s\":%.1f", r->unit, r->count);
    else
        printf(",\"ns\":%.3f", r->nanoseconds);
    if (r->ratio > 0)
        printf(",\"ratio\":%.3f", r->ratio);
    if (r->instances)
        printf(",\"instances\":%zu", r->instances);
    if (r->bytes)
        printf(",\"bytes\":%zu", r->bytes);
    if (r->hash)
        printf(",\"hash\":\"%016" PRIx64 "\"", r->hash);
    if (r->difference > 0)
        printf(",\"difference\":%.6f", r->difference);
    puts("}");
}

static void print_progress(const row *r)
{
    fprintf(stderr, "%-18s %-17s %13.2f %s", r->workload, r->contender, r->unit ? r->count : r->nanoseconds,
            r->unit ? r->unit : "ns");
    if (r->ratio > 0)
        fprintf(stderr, " %8.2fx", r->ratio);
    if (r->instances)
        fprintf(stderr, "  count %7zu", r->instances);
    if (r->hash)
        fprintf(stderr, "  hash %016" PRIx64, r->hash);
    if (r->difference > 0)
        fprintf(stderr, "  totals within %.3f%%", 100 * r->difference);
    if (r->bytes)
        fprintf(stderr, "  %zu bytes", r->bytes);
    fputc('\n', stderr);
}

void results_add(results *all, row added)
{
    insist(all->count < MOST_ROWS, "keep so many rows");
    all->rows[all->count++] = added;
    (all->json ? print_json : print_progress)(&added);
    insist(fflush(stdout) == 0, "write to standard output");
}

const row *results_find(const results *all, const char *workload_name, const char *contender_name)
{
    for (const row *r = all->rows; r < all->rows + all->count; r++) {
        if (strcmp(r->workload, workload_name) == 0 && strcmp(r->contender, contender_name) == 0)
            return r;
    }
    return NULL;
}

void write_figure(FILE *out, double value)
{
    fprintf(out, "%.*f", value < 10 ? 2 : value < 100 ? 1 : 0, value);
}

// A file that takes the place of another only once it is whole.
typedef struct {
    char path[PATH_MAX], draft[PATH_MAX + sizeof ".new"];
    FILE *out;
} replacement;

static void start_replacing(replacement *r, const char *folder, const char *name)
{
    snprintf(r->path, sizeof r->path, "%s/%s", folder, name);
    snprintf(r->draft, sizeof r->draft, "%s.new", r->path);
    r->out = fopen(r->draft, "w");
    insist(r->out != NULL, "write into the manual's folder");
}

static void finish_replacing(replacement *r, bool complete, const char *action)
{
    complete &= !ferror(r->out);
    complete = fclose(r->out) == 0 && complete && rename(r->draft, r->path) == 0;
    remove(r->draft);
    insist(complete, action);
}

// Copies a page with new tables. False if it lacks either marker.
static bool rewrite_page(FILE *page, FILE *out, const results *all)
{
    enum { BEFORE, INSIDE, AFTER } place = BEFORE;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, page) > 0;) {
        if (place == INSIDE && strcmp(line, TABLES_END) == 0)
            place = AFTER;
        if (place != INSIDE)
            fputs(line, out);
        if (place == BEFORE && strcmp(line, TABLES_START) == 0) {
            write_tables(out, all);
            place = INSIDE;
        }
    }
    free(line);
    return place == AFTER && !ferror(page);
}

void publish(const results *all, const char *folder)
{
    replacement r;
    start_replacing(&r, folder, "performance.md");
    FILE *page = fopen(r.path, "r");
    bool complete = page && rewrite_page(page, r.out, all);
    if (page)
        fclose(page);
    finish_replacing(&r, complete, "put the tables between the markers in performance.md");

    start_replacing(&r, folder, "images/performance.svg");
    write_plot(r.out, all);
    finish_replacing(&r, true, "write images/performance.svg");
}
