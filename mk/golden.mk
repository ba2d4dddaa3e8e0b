# Redraws the expected pictures in golden/. Look at what changed before you commit it.

.PHONY: golden

golden: $(BUILD)/flamesvg
	@REFRESH_GOLDEN=1 $(RUN_TESTS) tests/render/svg/golden.test.js
