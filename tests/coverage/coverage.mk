# Line coverage of `src/` under the tests, by gcc and gcov.

GCOV ?= gcov
COVERAGE_TARGETS += test-suites

.PHONY: coverage
coverage: ## measure line coverage; fails below 95% of the runtime or 90% of the rest
	@[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage' $(COVERAGE_TARGETS)
	@find $(BUILD)/coverage/obj -name '*.gcno' ! -path '*/obj/tests/*' -exec $(GCOV) --stdout {} + 2>/dev/null | \
		awk -v missed=$(BUILD)/coverage/missed.txt -f tests/coverage/summary.awk
