# Keeps the shipped charts in the layout of `stance fmt`.

.PHONY: format-charts check-chart-format
format-charts: $(BUILD)/stance ## lay out the charts in charts/
	$(BUILD)/stance fmt charts

lint: check-chart-format
check-chart-format: $(BUILD)/stance
	@$(BUILD)/stance fmt --check charts || { echo "run 'make format-charts'" >&2; exit 1; }
