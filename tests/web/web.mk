# Tests of the JavaScript runtime, the viewer and the Three.js example, and the pictures in the manual.

APT_PACKAGES += chromium firefox-esr
CHROMIUM ?= $(shell command -v chromium || command -v chromium-browser || command -v google-chrome)
FIREFOX_PROGRAM ?= $(shell command -v firefox-esr || command -v firefox)
WEB_NODE = BUILD=$(BUILD) WASM_CC='$(WASM_CC)' CHROMIUM='$(CHROMIUM)' node
WEB_TESTS := $(wildcard tests/web/*_test.mjs)
BROWSER_TESTS := $(wildcard tests/web/browser/*_test.mjs)
FIREFOX_TESTS := tests/web/browser/viewer_test.mjs tests/web/browser/handling_test.mjs tests/web/browser/character_test.mjs

.PHONY: test-web test-browser test-firefox pictures
TEST_TARGETS += test-web test-browser test-firefox

ifeq ($(and $(HAVE_WASM),$(HAVE_NPM_PACKAGES)),)
test-web test-browser test-firefox:
	@sh .ci/skip $@ "'make setup' has not installed clang, lld and the npm packages"
else
test-web: $(BUILD)/stance $(NPM_TARBALL) npm-packages ## test the runtime for JavaScript
	@$(WEB_NODE) --test --test-reporter=dot $(WEB_TESTS)

test-browser: $(THREEJS_SITE)/hero.chartb ## test the viewer and the Three.js example in Chromium
	@if [ -z '$(CHROMIUM)' ]; then sh .ci/skip $@ "Chromium is missing"; \
	else $(WEB_NODE) --test --test-reporter=dot $(BROWSER_TESTS); fi

test-firefox: $(BUILD)/stance $(WEB)/package/package.json npm-packages ## test the viewer in Firefox
	@if [ -z '$(FIREFOX_PROGRAM)' ]; then sh .ci/skip $@ "Firefox is missing"; \
	else FIREFOX='$(FIREFOX_PROGRAM)' $(WEB_NODE) --test --test-reporter=dot $(FIREFOX_TESTS); fi
endif

pictures: $(BUILD)/stance $(WEB)/package/package.json npm-packages ## redraw the diagram and the viewer in docs/images
	$(BUILD)/stance graph charts/character.chart -o docs/images/character.svg
	$(WEB_NODE) tests/web/screenshot.mjs docs/images/viewer.png
	! command -v pngquant >/dev/null || pngquant --force --nofs --strip --ext .png docs/images/viewer.png
