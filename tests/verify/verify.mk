# The study of planted mistakes, whose table is in docs/verify.md.

.PHONY: mistakes
mistakes: $(BUILD)/stance ## plant mistakes in the lessons, and count what lint and verify catch
	tests/verify/mistakes.sh $(BUILD)/stance $(BUILD)/mistakes \
		$(filter-out %/hero.chart %/enemy.chart %/fighter.chart,$(sort $(wildcard charts/*.chart)))
