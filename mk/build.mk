# Compiles the library's layers and the program.

LAYERS := base model read analyze layout render history job api
SOURCE_FOLDERS := $(LAYERS) cmd include templates tests bench examples packaging
LIB_SOURCES := $(sort $(shell find $(LAYERS) -name '*.c'))
CMD_SOURCES := $(wildcard cmd/*.c)
TEMPLATES := $(sort $(shell find templates -type f ! -name '*.d.ts' 2>/dev/null))

LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/%.o) $(TEMPLATES:%=$(BUILD)/%.o)
CMD_OBJECTS := $(CMD_SOURCES:%.c=$(BUILD)/%.o)
# Every layer, for the program and the tests; not the library that is installed.
INTERNAL_LIB := $(BUILD)/libinternal.a

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wno-overlength-strings
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -Iinclude \
	-DFSVG_VERSION_TEXT='"$(VERSION)"' $(FEATURES) $(PACKAGE_CFLAGS) $(WARNINGS)
# Without contraction, geometry rounds the same way on every processor.
COMPILE = $(CC) $(SOURCE_FLAGS) -pthread -fPIC -fvisibility=hidden -ffp-contract=off \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

$(BUILD)/flamesvg: $(CMD_OBJECTS) $(INTERNAL_LIB)
	$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

$(INTERNAL_LIB): $(LIB_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# templates/svg/search.js becomes `const fsvg_str fsvg_template_svg_search_js`.
$(BUILD)/templates/%.o: templates/% mk/embed.sh base/str.h $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "EMBED $<"
	@sh mk/embed.sh $* $< >$(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

# Changes when the compiler or its flags do, so that stale objects are never linked.
$(BUILD)/flags: have-libraries
	@mkdir -p $(@D)
	@echo '$(subst ','\'',$(COMPILE) $(LDFLAGS))' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

-include $(shell find $(addprefix $(BUILD)/,$(LAYERS) cmd tests bench packaging) -name '*.d' 2>/dev/null)
