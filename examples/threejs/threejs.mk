# Puts the Three.js example together as a static site.

THREEJS_SITE := $(BUILD)/threejs
THREEJS_FILES := $(addprefix examples/threejs/,index.html main.mjs figure.mjs stage.mjs)

$(THREEJS_SITE)/character.chartb: charts/character.chart $(THREEJS_FILES) $(BUILD)/stance \
		$(BUILD)/web/package/package.json | npm-packages
	rm -rf $(@D) && mkdir -p $(@D)/three
	cp $(THREEJS_FILES) $(@D) && cp -R $(BUILD)/web/package $(@D)/stance-runtime
	cp node_modules/three/build/three.module.js node_modules/three/build/three.core.js $(@D)/three
	$(BUILD)/stance build $< -o $@

.PHONY: threejs
threejs: $(THREEJS_SITE)/character.chartb ## serve the Three.js example
	@node examples/threejs/serve.mjs $(THREEJS_SITE)
