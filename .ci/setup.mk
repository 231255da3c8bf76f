# `make setup`: the system's packages, and the npm packages that tests and linters use.

# This fragment is read first, so these are the Makefile's own packages. What other fragments add is optional.
REQUIRED_PACKAGES := $(APT_PACKAGES)
OPTIONAL_PACKAGES = $(sort $(filter-out $(REQUIRED_PACKAGES),$(APT_PACKAGES)))

# A node from elsewhere brings its own npm, and Debian's would conflict with it.
APT_PACKAGES += $(if $(shell command -v npm),,nodejs npm)

# One copy serves every BUILD folder. Node finds it through the link `node_modules`.
NPM_FOLDER := build/npm
NPM_BIN := $(NPM_FOLDER)/node_modules/.bin
HAVE_NPM_PACKAGES := $(wildcard $(NPM_FOLDER)/installed)

.PHONY: setup setup-core npm-packages clean-npm-link FORCE
setup: ## install what is missing, with apt and npm, and the .NET SDK
	@:
setup-core: ## install only what the command and the libraries need
	@:

npm-packages: $(NPM_FOLDER)/installed
	@ln -sfn $(NPM_FOLDER)/node_modules node_modules

# With npm's own patience, a registry that is out of reach holds up `make setup` for many minutes.
NPM_PATIENCE := --fetch-retries=2 --fetch-retry-mintimeout=500 --fetch-retry-maxtimeout=1000 --fetch-timeout=60000

$(NPM_FOLDER)/installed: .ci/package.json
	@mkdir -p $(@D) && cp $< $(@D)
	cd $(@D) && npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error $(NPM_PATIENCE)
	@touch $@

clean: clean-npm-link
clean-npm-link:
	@[ $(BUILD) != build ] || [ ! -L node_modules ] || rm node_modules

# Make brings an included file up to date before any goal, also under -j, and then starts again. So in
# `make setup test` nothing is built too early, and each fragment sees the tools that were installed.
SETUP_GOALS := $(filter setup setup-core,$(MAKECMDGOALS))
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))
ifneq ($(if $(MAKE_RESTARTS)$(DRY_RUN),,$(SETUP_GOALS)),)
include $(BUILD)/setup-done.mk
$(BUILD)/setup-done.mk: FORCE
ifeq ($(SETUP_GOALS),setup-core)
	@sh .ci/setup "$(REQUIRED_PACKAGES)" ""
else
	@sh .ci/setup "$(REQUIRED_PACKAGES)" "$(OPTIONAL_PACKAGES)"
	@$(MAKE) --no-print-directory npm-packages || echo "setup: no npm packages, so what needs them is skipped" >&2
	@$(MAKE) --no-print-directory dotnet-sdk || echo "setup: no .NET SDK, so what needs it is skipped" >&2
endif
	@mkdir -p $(@D) && touch $@
endif
