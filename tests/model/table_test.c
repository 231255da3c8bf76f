// Which version a table takes, and what the reader of a table refuses in version 2.
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"
#include "table/table.h"

enum { VERSION_AT = 4 }; // in the header, as docs/formats.md gives it

static void *allocate(void *memory, size_t size)
{
    return ARENA_ARRAY(memory, uint8_t, size + 1);
}

static compilation built(compiled chart)
{
    ck_assert_msg(chart.result.table, "%s", chart.messages);
    return chart.result;
}

static uint8_t *encoded(const table *t, size_t *size)
{
    uint8_t *bytes = allocate(test_arena(), table_encode(t, NULL));
    *size = table_encode(t, bytes);
    return bytes;
}

static table decoded(compilation chart)
{
    table t;
    ck_assert_int_eq(table_decode(&t, chart.bytes, chart.size, allocate, test_arena(), NULL).status,
                     STANCE_OK);
    return t;
}

static compilation additions(void)
{
    return built(compile_test_file("tests/model/additions.chart"));
}

static table table_with(const char *text)
{
    return decoded(built(compile_test_text(
        text_of("enum w { a, b }; input x: float; input d: duration; input held: w; var n: int\n"
                "clip c 1s { marker m at 50%%; window v 0%%..50%% }\n%s%s",
                text, strstr(text, "chart") ? "" : "\nchart k {}"))));
}

START_TEST(a_table_takes_version_2_only_for_what_needs_it)
{
    static const char *const needing[] = {
        "clip p 1s pingpong",
        "clip p 1s { curve g = 1 at 0% }",
        "clip p 1s { travel g = 1 at 0% }",
        "blend p by x smooth { c free at 0 }",
        "blend p by held fade 1s ease { c }",
        "blend p by held fade 1s sync { c }",
        "timer t",
        "event e group g",
        "event e buffer 1s; chart k { entry clear e }",
        "never elapsed > d",
        "never progress > 0.5",
        "never during(base.v)",
        "never sqrt(x) > 1",
        "chart k { entry play c sync }",
        "chart k { entry stop fade 1s ease }",
        "chart k { on marker base.m { n = 1 } }",
        "chart k { when x > 1 { n = 1 } }",
        "chart k { state s { score 1 } }",
        "chart k { layer l { weight x fade 1s } }",
    };
    static const char *const others[] = {
        "clip p 1s { marker m at -100ms }",
        "blend p by held else c { c at a }",
        "never x > sqrt(2)",
        "event e(i: int), f(i: int); template t(j) { n = j }; chart k { on e, f { use t(i) } }",
    };
    for (size_t i = 0; i < COUNT_OF(needing) + COUNT_OF(others); i++) {
        bool needs = i < COUNT_OF(needing);
        const char *text = needs ? needing[i] : others[i - COUNT_OF(needing)];
        table t = table_with(text);
        ck_assert_msg(t.version == 1U + needs, "'%s' gives version %u", text, t.version);

        // Called version 1, the same bytes are not taken for another chart.
        size_t size;
        uint8_t *bytes = encoded(&t, &size);
        bytes[VERSION_AT] = 1;
        table_seal(bytes, size);
        ck_assert_msg(needs ==
                          (table_decode(&t, bytes, size, allocate, test_arena(), NULL).status != STANCE_OK),
                      "'%s' as version 1", text);
    }
}
END_TEST

START_TEST(a_table_that_is_read_and_written_has_the_same_bytes)
{
    compilation chart = additions();
    table t = decoded(chart);
    size_t size;
    const uint8_t *bytes = encoded(&t, &size);
    ck_assert_uint_eq(size, chart.size);
    ck_assert_mem_eq(bytes, chart.bytes, size);
}
END_TEST

static void assert_refused(table *t, const char *cause)
{
    size_t size;
    const uint8_t *bytes = encoded(t, &size);
    stance_error error = table_decode(t, bytes, size, allocate, test_arena(), NULL);
    ck_assert_int_eq(error.status, STANCE_ERROR_DAMAGED);
    assert_contains(error.message, cause);
}

// Changes one field in the table of additions.chart, whose records `stance dump` lists.
#define REFUSES(type, record, field, value, cause) \
    do {                                           \
        table t = decoded(chart);                  \
        ((type *)&t.record)->field = value;        \
        assert_refused(&t, cause);                 \
    } while (0)

START_TEST(a_table_that_breaks_a_rule_of_version_2_is_refused)
{
    compilation chart = additions();
    REFUSES(table_message, events[0], group, 1, "group");
    REFUSES(table_key, keys[1], time, 0, "curve");
    REFUSES(table_key, keys[2], time, 5 * STANCE_SECOND, "curve");
    REFUSES(table_track, tracks[0], id, 1, "curve");
    REFUSES(table_track, tracks[0], keys.count, 0, "curve");
    REFUSES(table_playhead_test, playhead_tests[0], bound, TABLE_RATE_ONE + 1, "constant");
    REFUSES(table_playhead_test, playhead_tests[1], bound, -1, "constant");
    REFUSES(table_node, nodes[2], is_free, 1, "blend");
    REFUSES(table_state, states[1], weight, TABLE_NONE, "no weight");
    REFUSES(table_state, states[0], picks, TABLE_BY_SCORE, "no child to pick");
    REFUSES(table_transition, transitions[0], layer, 1, "transition");
    REFUSES(table_transition, transitions[2], trigger, TABLE_WHEN, "transition");
    REFUSES(table_transition, transitions[3], trigger, TABLE_WHEN_TURNS, "transition");
}
END_TEST

SUITE("table", a_table_takes_version_2_only_for_what_needs_it,
      a_table_that_is_read_and_written_has_the_same_bytes, a_table_that_breaks_a_rule_of_version_2_is_refused)
