# Other ways to build, each of which must be free of warnings and give the same bytes.

VARIANTS := clang plain
variant_clang := CC=clang
variant_plain := CC=gcc ELF=no ARCHIVE=no DEMANGLE=no VECTOR=no

.PHONY: test-variants $(VARIANTS:%=variant-%)

$(VARIANTS:%=variant-%): variant-%:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/$* CFLAGS='-O1 -Werror' $(variant_$*) all

test-variants: $(BUILD)/flamesvg $(BUILD)/bench/workload $(VARIANTS:%=variant-%)
	@VARIANTS='$(VARIANTS:%=$(BUILD)/%/flamesvg)' $(RUN_TESTS) tests/variants.test.js
