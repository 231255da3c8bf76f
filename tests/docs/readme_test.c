// Runs the chart and the C of the README.
#include "support/command.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

typedef struct {
    float speed;
    bool pressed_attack, is_cutting;
    double x;
    stance_sample samples[16];
    size_t sample_count;
} player;

#include "readme_guide.h"

static const char *knight_text(void)
{
    const char *start = strstr(contents_of("README.md", NULL), "// knight.chart");
    ck_assert_ptr_nonnull(start);
    return text_of("%.*s", (int)(strstr(start, "```") - start), start);
}

START_TEST(the_knight_runs_and_cuts)
{
    stance_instance knight = instance_of(knight_text());
    player me = {.speed = 4};
    update(knight.group, knight, &me, 0.6);
    me.x = 0;
    update(knight.group, knight, &me, 0.6);
    ck_assert_double_eq_tol(me.x, 2.4, 1e-6);
    ck_assert(me.sample_count == 1 && strcmp(me.samples->clip_name, "run") == 0 && !me.is_cutting);
    me.pressed_attack = true;
    update(knight.group, knight, &me, 0.2);
    ck_assert(me.is_cutting);
}
END_TEST

START_TEST(its_never_line_is_proved)
{
    command_result result = STANCE("verify", scratch_write("knight.chart", knight_text()));
    ck_assert_msg(result.status == 0, "%s%s", result.out, result.err);
}
END_TEST

SUITE("readme", the_knight_runs_and_cuts, its_never_line_is_proved)
