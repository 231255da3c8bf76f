# Puts the Three.js example together as a static site.

THREEJS_SITE := $(BUILD)/threejs

# In a game of your own, `npm install` would find the package that the alias stands for.
$(THREEJS_SITE)/hero.chartb: examples/threejs/hero.chart $(wildcard examples/threejs/*.mjs) examples/threejs/index.html \
		$(BUILD)/stance $(BUILD)/web/package/package.json | npm-packages
	$(NPM_BIN)/esbuild examples/threejs/main.mjs --bundle --format=esm --log-level=warning --outfile=$(@D)/main.js \
		--resolve-extensions=.mjs,.js --alias:stance-runtime=$(abspath $(BUILD))/web/package
	cp examples/threejs/index.html $(@D)
	$(BUILD)/stance build $< -o $@

.PHONY: threejs
threejs: $(THREEJS_SITE)/hero.chartb ## serve the Three.js example
	@$(NPM_BIN)/esbuild --servedir=$(THREEJS_SITE) --serve=127.0.0.1:0 --watch=forever
