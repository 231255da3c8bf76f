// A test that cannot run on a machine says so, and with CI=true it fails.
#include "base/arena.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

START_TEST(target_without_its_tools_is_skipped_except_in_ci)
{
    static const char *const targets[] = {"test-editors HAVE_NPM_PACKAGES=", "test-web HAVE_WASM=",
                                          "test-browser HAVE_WASM=", "test-playground HAVE_SDL="};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const char *make = text_of("MAKEFLAGS= make -s -C \"$PROJECT\" BUILD=\"$PWD\" %s", targets[i]);
        command_result result = run_shell(text_of("CI= %s", make));
        assert_status(result, 0);
        assert_contains(result.out, "skipped, since");
        result = run_shell(text_of("CI=true %s", make));
        assert_status(result, 2);
        assert_contains(result.err, "CI=true allows no skip");
    }
}
END_TEST

SUITE("skips", target_without_its_tools_is_skipped_except_in_ci)
