# `make fuzz`, or `make fuzz TARGETS='perf pprof' FUZZ_SECONDS=600`. It needs clang.

FUZZ_SECONDS ?= 120
FUZZ_TARGETS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %/libfuzzer.c %_test.c,$(wildcard tests/fuzz/*.c))) \
	$(filter-out %/main.o,$(CMD_OBJECTS))

.PHONY: fuzz fuzzer

$(BUILD)/tests/fuzz/fuzz_replay_test: $(FUZZ_TARGETS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/libfuzzer.o $(FUZZ_TARGETS) $(INTERNAL_LIB)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS) $(LDLIBS)

fuzzer:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(ADDRESS_SANITIZED) -fsanitize=fuzzer-no-link' $(BUILD)/fuzz/fuzzer

fuzz: fuzzer
	@sh tests/fuzz/run.sh $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(TARGETS)
