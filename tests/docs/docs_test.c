// Holds the README and the manual to what they show.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#include <ctype.h>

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
static size_t check_charts(const char *page)
{
    const char *text = contents_of(page, NULL), *cursor = text, *chart = NULL;
    size_t charts = 0;
    scratch_write("fox.json", contents_of("examples/love/fox.json", NULL)); // as lua.md tells the reader to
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

// Returns how many things were checked in all.
static size_t check_each_page(size_t (*check)(const char *page))
{
    size_t count = check("README.md");
    for (const char *const *page = files_matching("docs/*.md"); *page; page++)
        count += check(*page);
    return count;
}

START_TEST(every_chart_shown_compiles_and_every_scenario_passes)
{
    ck_assert_uint_gt(check_each_page(check_charts), 0);
}
END_TEST

// Anchors are made as GitHub makes them: in lower case, with hyphens for spaces and no other punctuation.
static bool has_heading(const char *text, const char *anchor)
{
    for (const char *at = strstr(text, "\n#"); at; at = strstr(at, "\n#")) {
        const char *wanted = anchor;
        for (at += 1 + strspn(at + 1, "# "); *at && *at != '\n'; at++) {
            int letter = *at == ' ' ? '-' : tolower((unsigned char)*at);
            if (!isalnum(letter) && letter != '-' && letter != '_')
                continue;
            if (letter != *wanted++)
                break;
        }
        if (*at == '\n' && !*wanted)
            return true;
    }
    return false;
}

static void check_link(const char *page, const char *link)
{
    const char *slash = strrchr(page, '/');
    int folder_length = slash ? (int)(slash + 1 - page) : 0, length = (int)strcspn(link, "#");
    const char *path = length ? text_of("%.*s%.*s", folder_length, page, length, link) : page;
    ck_assert_msg(file_exists(path), "%s links to %s, which is missing", page, link);
    if (link[length])
        ck_assert_msg(has_heading(contents_of(path, NULL), link + length + 1),
                      "%s links to %s, which is no heading", page, link);
}

static size_t check_links(const char *page)
{
    size_t links = 0;
    for (const char *at = strstr(contents_of(page, NULL), "]("); at; at = strstr(at, "](")) {
        at += strlen("](");
        const char *link = text_of("%.*s", (int)strcspn(at, ")"), at);
        if (!strstr(link, "://")) {
            check_link(page, link);
            links++;
        }
    }
    return links;
}

START_TEST(every_relative_link_and_image_leads_somewhere)
{
    ck_assert_uint_gt(check_each_page(check_links), 0);
}
END_TEST

START_TEST(readme_links_to_every_page)
{
    const char *readme = contents_of("README.md", NULL);
    for (const char *const *page = files_matching("docs/*.md"); *page; page++)
        ck_assert_msg(strstr(readme, text_of("(%s)", *page)), "README.md has no link to %s", *page);
}
END_TEST

SUITE("docs", every_chart_shown_compiles_and_every_scenario_passes,
      every_relative_link_and_image_leads_somewhere, readme_links_to_every_page)
