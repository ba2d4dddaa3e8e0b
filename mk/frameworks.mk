# `make test-frameworks` builds small apps with each framework from npm, and checks every route
# against what Chromium fetches. It needs Node.js 22 or later. APPS=nuxt picks some by name.

.PHONY: test-frameworks

test-frameworks: $(BUILD)/flamesvg $(NODE_MODULES)
	@FLAMESVG=$(BUILD)/flamesvg APPS='$(APPS)' node --test tests/frameworks/routes.test.js
