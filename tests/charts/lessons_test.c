// The charts that people copy from are clean, and their scenarios leave nothing out.
#include "support/command.h"
#include "support/suite.h"

START_TEST(lessons_have_no_warnings)
{
    assert_status(STANCE("lint", "--strict", "charts"), 0);
}
END_TEST

START_TEST(scenarios_reach_every_state_transition_and_marker)
{
    command_result tested = STANCE("test", "--coverage", "charts");
    assert_status(tested, 0);
    assert_contains(tested.out, "coverage: ");
    assert_lacks(tested.out, ".chart:"); // what is missed is listed by its line
}
END_TEST

SUITE("lessons", lessons_have_no_warnings, scenarios_reach_every_state_transition_and_marker)
