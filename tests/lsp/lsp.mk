# Tries the language server with a real client library, and the TextMate grammar with VS Code's engine.

APT_PACKAGES += vim

.PHONY: test-editors
TEST_TARGETS += test-editors
SANITIZE_TARGETS += test-editors
ifeq ($(HAVE_NPM_PACKAGES),)
test-editors:
	@sh .ci/skip $@ "'make setup' has not installed the npm packages"
else
test-editors: $(BUILD)/stance npm-packages ## test the language server and the editors' grammars
	@STANCE=$(abspath $(BUILD)/stance) node --test --test-reporter=dot tests/lsp/*_test.mjs
endif
