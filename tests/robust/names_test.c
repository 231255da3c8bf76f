// A name that means something in C, JSON, make, dot, Mermaid, XML or HTML stays text in every output.
#include "base/arena.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#include <jansson.h>

// A chart's names hold no double quote or control character, but a file's and an art file's can.
#define HOSTILE "*/ </script><!-- <b>&amp; $(x) ${y} `z` 'q' ?\?/ %s %% \\N \\n #; ]]> {a|b} -> \\"
#define HOSTILE_IN_JSON "*/ </script> \\\" \\u001b[0m \\n \\\\"
#define NAME "\"" HOSTILE "\""
#define FILE_STEM "it's \"$x\" <b>&#%20*"

static command_result run_on(const char *name, const char *arguments)
{
    const char *chart =
        "clips from \"art.json\"\nclip \"*\" loop\nenum NAME { NAME, b }\ninput NAME: float\n"
        "event NAME(e: NAME)\nsignal NAME(e: NAME), \"spare " HOSTILE "\"\nnever in(last)\n"
        "clip k 1s { marker NAME at 0; window NAME 0..50% }\nblend NAME by NAME { k at 0 }\n"
        "chart NAME { layer NAME { entry play NAME\non NAME if NAME > 1 -> last { emit NAME(e) } }\n"
        "state last { entry play both } }\n";
    for (const char *at; (at = strstr(chart, "NAME"));)
        chart = text_of("%.*s%s%s", (int)(at - chart), chart, name, at + strlen("NAME"));
    scratch_write("art.json",
                  "{\"animations\": {\"" HOSTILE_IN_JSON
                  "\": {}, \"both\": {\"events\": [{\"time\": 1, \"name\": \"" HOSTILE_IN_JSON "\"}]}}}");
    scratch_write(FILE_STEM ".chart", chart);
    scratch_write("last.scenario", text_of("set %s 2\nsend %s(b)\ntick 2s\n", name, name));
    scratch_write(FILE_STEM ".scenario",
                  text_of("scenario %s\nsend %s(%s.%s)\ntick 1s\nshow pose\nshow states\nshow %s\n", name,
                          name, name, name, name));
    return run_shell(text_of("\"$STANCE\" %s", arguments));
}

static const char *output_of(const char *arguments)
{
    command_result result = run_on(NAME, arguments);
    assert_status(result, 0);
    return result.out;
}

static bool holds_text(json_t *value, const char *text)
{
    if (json_is_string(value))
        return strstr(json_string_value(value), text);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (holds_text(json_array_get(value, i), text))
            return true;
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry))
        if (holds_text(json_object_iter_value(entry), text))
            return true;
    return false;
}

static bool json_holds(const char *json, size_t length, const char *text)
{
    json_t *value = json_loadb(json, length, 0, NULL);
    ck_assert_msg(value, "not JSON: %.500s", json);
    bool holds = holds_text(value, text);
    json_decref(value);
    return holds;
}

START_TEST(names_stay_comments_in_c)
{
    output_of("build it*.chart --header ids.h --c table.c -o table");
    scratch_write("main.c", "#include \"ids.h\"\n#include \"table.c\"\n");
    assert_status(run_shell("cc -std=c99 -trigraphs -Wall -Wextra -Wpedantic -Werror -fsyntax-only main.c"),
                  0);
}
END_TEST

START_TEST(make_reads_the_path_back_from_the_depfile)
{
    output_of("build it*.chart --depfile Makefile -o table");
    assert_status(run_shell("echo 'table: ; @false' >>Makefile; touch -t 200001010000 it* art.json; "
                            "MAKEFLAGS= make -q table"),
                  0);
    assert_status(run_shell("touch -t 200101010000 table; touch it*.chart; MAKEFLAGS= make -q table"), 1);
}
END_TEST

START_TEST(names_stay_strings_in_json_and_sarif)
{
    const char *json = output_of("lint it*.chart --format json"),
               *sarif = output_of("lint it*.chart --format sarif");
    ck_assert(json_holds(json, strlen(json), "spare " HOSTILE) && json_holds(json, strlen(json), FILE_STEM));
    ck_assert(json_holds(sarif, strlen(sarif), "spare */ </script>") &&
              json_holds(sarif, strlen(sarif), "%23%2520"));
    const char *line = output_of("run it*.chart it*.scenario --json");
    ck_assert(*line);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        ck_assert(json_holds(line, (size_t)(end - line), HOSTILE));
}
END_TEST

START_TEST(names_cannot_drive_the_terminal)
{
    static const char *const commands[] = {"lint it*.chart", "dump it*.chart", "test --coverage it*.chart",
                                           "verify it*.chart", "run it*.chart last.scenario"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        command_result result = run_on(NAME, commands[i]);
        const char *shown = text_of("%s%s", result.out, result.err);
        assert_contains(shown, "</script>");
        ck_assert_msg(!strchr(shown, '\x1b'), "%s:\n%.1000s", commands[i], shown);
    }
}
END_TEST

START_TEST(lcov_has_the_path_and_no_name)
{
    const char *tracefile = strstr(output_of("test it*.chart --lcov -"), "SF:");
    assert_contains(tracefile, FILE_STEM ".chart\n");
    assert_lacks(tracefile, "script");
}
END_TEST

START_TEST(counterexample_replays)
{
    assert_status(run_on(NAME, "verify it*.chart -o found.scenario"), 1);
    command_result replay = run_on(NAME, "run it*.chart found.scenario");
    assert_contains(replay.out, "enter last\n");
    assert_contains(replay.err, "error[never]");
}
END_TEST

START_TEST(names_stay_labels_in_diagrams)
{
    const char *mermaid = output_of("graph it*.chart --format mermaid");
    static const char *const marks[] = {"<b>", "</script>", "<!--", "%%", "\x1b"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        assert_lacks(mermaid, marks[i]);
    if (!machine_can("command -v dot && command -v xmllint"))
        return;
    static const char *const drawings[] = {"--format svg", "--format dot | dot -Tsvg"};
    for (size_t i = 0; i < COUNT_OF(drawings); i++)
        assert_contains(
            output_of(text_of("graph it*.chart %s | xmllint --nonet --xpath 'string(/)' -", drawings[i])),
            "</script><!-- <b>&");
}
END_TEST

START_TEST(names_add_no_markup_to_the_page)
{
    static const char count_markup[] =
        "view it*.chart -o page && grep -oiE '</?script|<!--|<b>' page | sort | uniq -c";
    if (!machine_can_view())
        return;
    command_result plain = run_on("plain", count_markup);
    assert_contains(plain.out, "</script");
    ck_assert_str_eq(output_of(count_markup), plain.out);
    assert_lacks(contents_of(scratch_path("page"), NULL), "<b>&");
}
END_TEST

SUITE("hostile names", names_stay_comments_in_c, make_reads_the_path_back_from_the_depfile,
      names_stay_strings_in_json_and_sarif, names_cannot_drive_the_terminal, lcov_has_the_path_and_no_name,
      counterexample_replays, names_stay_labels_in_diagrams, names_add_no_markup_to_the_page)
