# `make check-recipes` runs actionlint on the workflows in examples/ci/, against action.yml. Debian
# has no actionlint.

RECIPE_CHECK := $(BUILD)/recipes

.PHONY: check-recipes

check-recipes:
	@command -v actionlint >/dev/null || { echo 'actionlint is not on PATH.' >&2; exit 1; }
	@rm -rf $(RECIPE_CHECK) && mkdir -p $(RECIPE_CHECK)/.git $(RECIPE_CHECK)/.github/workflows
	@cp action.yml $(RECIPE_CHECK)
	@cd examples/ci && for recipe in github-*.yml; do \
		sed 's,OWNER/flamesvg@.*,./,' $$recipe >$(abspath $(RECIPE_CHECK))/.github/workflows/$$recipe; \
	done
	cd $(RECIPE_CHECK) && actionlint
