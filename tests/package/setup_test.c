// Tests `make setup` against stand-ins for the package tools, which keep a file for each package.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static command_result make_in_fresh_machine(const char *required, const char *goals)
{
    scratch_write("bin/dpkg-query", "#!/bin/sh\n[ -e \"installed/$4\" ] && echo install ok installed\n");
    scratch_write("bin/apt-cache", "#!/bin/sh\n[ \"$2\" = foreign ] || echo 'Version: 1'\n");
    scratch_write("bin/apt-get", "#!/bin/sh\necho \"$*\" >> calls\n"
                                 "case \"$*\" in *broken* | *foreign*) exit 100 ;; *update) exit 0 ;; esac\n"
                                 "for word; do touch -- \"installed/$word\"; done\n");
    scratch_write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
    scratch_write("bin/npm", "#!/bin/sh\nexit 1\n");
    scratch_write("Makefile", text_of("BUILD := build\nAPT_PACKAGES := %s\ninclude .ci/setup.mk\n"
                                      "APT_PACKAGES += tool broken foreign\n"
                                      "SEEN := $(sort $(wildcard installed/core installed/tool))\n"
                                      "use:\n\t@echo $(SEEN)\n",
                                      required));
    return run_shell(text_of("chmod +x bin/*; mkdir -p installed; ln -sfn \"$PROJECT/.ci\" .ci\n"
                             "unset MAKEFLAGS MFLAGS MAKELEVEL MAKE_RESTARTS; PATH=$PWD/bin:$PATH make -s %s",
                             goals));
}

START_TEST(setup_ends_before_other_goals_start_and_survives_optional_failures)
{
    command_result result = make_in_fresh_machine("core", "-j4 setup use");
    assert_status(result, 0);
    assert_contains(result.out, "installed/core installed/tool\n");
    assert_contains(result.err, "skipped: broken foreign");
    assert_contains(result.err, "no npm packages");
}
END_TEST

START_TEST(required_package_that_fails_stops_the_build)
{
    command_result result = make_in_fresh_machine("core broken", "setup use");
    assert_status(result, 2);
    assert_contains(result.err, "apt-get install core broken");
    assert_lacks(result.out, "installed/");
}
END_TEST

START_TEST(apt_is_left_alone_when_nothing_is_missing_or_in_a_dry_run)
{
    assert_status(make_in_fresh_machine("core", "-n setup"), 0);
    scratch_write("installed/core", "");
    assert_status(make_in_fresh_machine("core", "setup-core"), 0);
    ck_assert(!file_exists(scratch_path("calls")));
}
END_TEST

START_TEST(core_setup_installs_nothing_optional)
{
    command_result result = make_in_fresh_machine("core", "setup-core use");
    assert_status(result, 0);
    assert_contains(result.out, "installed/core\n");
    assert_lacks(result.err, "npm");
}
END_TEST

SUITE("setup", core_setup_installs_nothing_optional,
      setup_ends_before_other_goals_start_and_survives_optional_failures,
      required_package_that_fails_stops_the_build, apt_is_left_alone_when_nothing_is_missing_or_in_a_dry_run)
