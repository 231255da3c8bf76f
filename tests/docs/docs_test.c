// Holds the README and the manual to what they show.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

typedef struct block {
    const char *page;
    int line;
    const char *language, *text;
} block;

// Finds the next fenced block from `*cursor` on.
static bool next_block(const char *page_text, const char **cursor, block *found)
{
    const char *fence = strstr(*cursor, "```");
    if (!fence)
        return false;
    const char *start = fence + strcspn(fence, "\n"), *end = strstr(start, "```");
    ck_assert_msg(end, "%s has a block that is not closed", found->page);
    found->line = 1;
    for (const char *at = page_text; at < fence; at++)
        found->line += *at == '\n';
    found->language = text_of("%.*s", (int)(start - fence - 3), fence + 3);
    found->text = text_of("%.*s", (int)(end - start - 1), start + 1);
    *cursor = end + 3;
    return true;
}

// A chart may import a file that the page has shown before, if that opens with a comment that names it.
static const char *save_chart(const block *chart)
{
    size_t length = strcspn(chart->text, "\n");
    const char *first_line = text_of("%.*s", (int)length, chart->text),
               *extension = strstr(first_line, ".chart");
    bool is_named = strncmp(first_line, "// ", 3) == 0 && extension && strchr(first_line + 3, ' ') == NULL;
    return scratch_write(is_named ? first_line + 3 : "shown.chart", chart->text);
}

// A ```scenario block plays on the chart before it.
static size_t check_page(const char *page)
{
    const char *text = contents_of(page, NULL), *cursor = text, *chart = NULL;
    size_t charts = 0;
    for (block shown = {.page = page}; next_block(text, &cursor, &shown);) {
        command_result result = {0};
        if (strcmp(shown.language, "chart") == 0) {
            chart = save_chart(&shown);
            result = STANCE("lint", chart);
            charts++;
        } else if (strcmp(shown.language, "scenario") == 0 && chart) {
            result = STANCE("run", chart, scratch_write("shown.scenario", shown.text));
        }
        ck_assert_msg(result.status == 0, "%s:%d: the block fails:\n%.2000s", page, shown.line, result.err);
    }
    return charts;
}

START_TEST(every_chart_shown_compiles_and_every_scenario_passes)
{
    size_t charts = 0;
    const char *const patterns[] = {"README.md", "docs/*.md"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        for (const char *const *page = files_matching(patterns[i]); *page; page++)
            charts += check_page(*page);
    ck_assert_uint_gt(charts, 0);
}
END_TEST

START_TEST(readme_shows_the_smallest_embedding_as_it_is)
{
    const char *shown = text_of("```c\n%s```\n", contents_of("examples/hello/hello.c", NULL));
    ck_assert_msg(strstr(contents_of("README.md", NULL), shown),
                  "README.md differs from examples/hello/hello.c");
}
END_TEST

SUITE("docs", every_chart_shown_compiles_and_every_scenario_passes,
      readme_shows_the_smallest_embedding_as_it_is)
