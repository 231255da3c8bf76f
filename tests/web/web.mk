# Tests of the JavaScript runtime, the viewer and the Three.js example, and the pictures in the manual.

APT_PACKAGES += chromium
CHROMIUM ?= $(shell command -v chromium || command -v chromium-browser || command -v google-chrome)
WEB_NODE = BUILD=$(BUILD) CHROMIUM='$(CHROMIUM)' node
WEB_TESTS := tests/web/runtime_test.mjs tests/web/traces_test.mjs tests/web/session_test.mjs tests/web/npm_test.mjs

.PHONY: test-web test-browser pictures
TEST_TARGETS += test-web test-browser

ifeq ($(and $(HAVE_WASM),$(HAVE_NPM_PACKAGES)),)
test-web test-browser:
	@sh .ci/skip $@ "'make setup' has not installed clang, lld and the npm packages"
else
test-web: $(BUILD)/stance $(NPM_TARBALL) npm-packages ## test the runtime for JavaScript
	@$(WEB_NODE) --test --test-reporter=dot $(WEB_TESTS)

test-browser: $(THREEJS_SITE)/character.chartb ## test the viewer and the Three.js example in Chromium
	@if [ -z '$(CHROMIUM)' ]; then sh .ci/skip $@ "Chromium is missing"; \
	else $(WEB_NODE) --test --test-reporter=dot tests/web/browser_test.mjs; fi
endif

pictures: $(BUILD)/stance $(WEB)/package/package.json npm-packages ## redraw the diagram and the viewer in docs/images
	$(BUILD)/stance graph charts/character.chart -o docs/images/character.svg
	$(WEB_NODE) tests/web/screenshot.mjs docs/images/viewer.png
	! command -v pngquant >/dev/null || pngquant --force --nofs --strip --ext .png docs/images/viewer.png
