# The tests. `make unit-NAME` runs each NAME_test.c under tests/ alone.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name '*_test.c')))
# The folders left out here need more than `make setup test` gives, and have their own targets.
PROGRAM_TESTS := $(filter-out tests/corpus/% tests/install/% tests/frameworks/%,\
	$(sort $(shell find tests/*/ -name '*.test.js')))
THREAD_TESTS := $(filter %_threads_test,$(UNIT_TESTS))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
RUN_TESTS := FLAMESVG=$(BUILD)/flamesvg node tests/run.js

.PHONY: test test-answers test-threads test-corpus test-sanitized
.SECONDARY: $(TEST_SUPPORT) $(UNIT_TESTS:=.o) $(UNIT_TESTS)

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(TEST_SUPPORT) $(INTERNAL_LIB)
	@$(LINK) -o $@ $(filter %.o,$^) $(INTERNAL_LIB) $(shell $(PKG_CONFIG) --libs cmocka) $(LIBS) \
		$(LDLIBS)

.SECONDEXPANSION:
unit-%: $$(foreach test,$$(UNIT_TESTS),$$(if $$(findstring /$$*_test.,$$(test).),$$(test)))
	@$(RUN_TESTS) $^

test: $(BUILD)/flamesvg $(UNIT_TESTS) $(NODE_MODULES)
	@$(RUN_TESTS) $(PROGRAM_TESTS) $(UNIT_TESTS)

# The unit tests, and the analyses that only the program reaches.
test-answers: $(BUILD)/flamesvg $(UNIT_TESTS) $(NODE_MODULES)
	@$(RUN_TESTS) $(filter tests/analyze/%,$(PROGRAM_TESTS)) $(UNIT_TESTS)

test-threads: $(THREAD_TESTS)
	@$(RUN_TESTS) $^

# Real recordings and builds with their right answers, kept outside the project.
test-corpus: $(BUILD)/flamesvg $(NODE_MODULES)
	@$(RUN_TESTS) $(wildcard tests/corpus/*.test.js)

SANITIZED := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all
ADDRESS_SANITIZED := $(SANITIZED) -fsanitize=address,undefined -DFSVG_UNSHARED_BLOCKS

# Builds a goal under AddressSanitizer and UBSan: `make asan-unit-folded`, `make asan-all`.
asan-%:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan CFLAGS='$(ADDRESS_SANITIZED)' $*

test-sanitized: asan-test-answers
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan CFLAGS='$(SANITIZED) -fsanitize=thread -DFSVG_UNSHARED_BLOCKS' \
		test-threads
