# The study of planted mistakes, whose table is in docs/verify.md.

.PHONY: mistakes
mistakes: $(BUILD)/stance ## plant mistakes in the shipped charts, and count what lint and verify catch
	tests/verify/mistakes.sh $(BUILD)/stance $(BUILD)/mistakes
