# The library, and installing and packing everything.

LIBDIR ?= $(PREFIX)/lib
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
DEB_MAINTAINER ?= flamesvg maintainers
OBJCOPY ?= objcopy

SONAME := libflamesvg.so.1
SHARED_LIB := libflamesvg.so.$(VERSION)
PUBLIC_OBJECTS := $(filter $(BUILD)/api/%,$(LIB_OBJECTS))
DESCRIBED := $(addprefix $(BUILD)/described/,man bash zsh fish)
DOC_DIR := $(PREFIX)/share/doc/flamesvg

.PHONY: lib install uninstall dist deb test-install

lib: $(BUILD)/libflamesvg.a $(BUILD)/$(SHARED_LIB)

# One object, holding what the public functions need, in which only they are global.
$(BUILD)/libflamesvg.o: $(PUBLIC_OBJECTS) $(INTERNAL_LIB)
	$(CC) -r -nostdlib -o $@ $^
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/libflamesvg.a: $(BUILD)/libflamesvg.o
	@rm -f $@
	$(AR) rcs $@ $<

$(BUILD)/$(SHARED_LIB): $(BUILD)/libflamesvg.o packaging/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=packaging/exports.map,--as-needed \
		-o $@ $< $(LIBS)

$(BUILD)/packaging/describe: $(patsubst %.c,$(BUILD)/%.o,$(wildcard packaging/*.c)) \
		$(filter-out %/main.o,$(CMD_OBJECTS)) $(INTERNAL_LIB)
	@$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

$(DESCRIBED): $(BUILD)/packaging/describe
	@mkdir -p $(@D)
	$< $(@F) >$@

# MODE:SOURCE:DESTINATION
INSTALLED := 755:$(BUILD)/flamesvg:$(PREFIX)/bin/flamesvg \
	644:include/flamesvg.h:$(PREFIX)/include/flamesvg.h \
	644:$(BUILD)/libflamesvg.a:$(LIBDIR)/libflamesvg.a \
	644:$(BUILD)/$(SHARED_LIB):$(LIBDIR)/$(SHARED_LIB) \
	644:$(BUILD)/described/man:$(PREFIX)/share/man/man1/flamesvg.1 \
	644:$(BUILD)/described/bash:$(PREFIX)/share/bash-completion/completions/flamesvg \
	644:$(BUILD)/described/zsh:$(ZSH_COMPLETIONS)/_flamesvg \
	644:$(BUILD)/described/fish:$(PREFIX)/share/fish/vendor_completions.d/flamesvg.fish \
	$(foreach page,README.md CHANGELOG.md $(wildcard docs/*.md docs/images/*),644:$(page):$(DOC_DIR)/$(page))
LIBRARY_LINKS := $(LIBDIR)/$(SONAME) $(LIBDIR)/libflamesvg.so
PC_FILE := $(LIBDIR)/pkgconfig/flamesvg.pc

field = $(word $1,$(subst :, ,$2))
define install_file
	@install -d '$(DESTDIR)$(dir $(call field,3,$1))'
	install -m $(call field,1,$1) $(call field,2,$1) '$(DESTDIR)$(call field,3,$1)'

endef

install: $(foreach entry,$(INSTALLED),$(call field,2,$(entry)))
	$(foreach entry,$(INSTALLED),$(call install_file,$(entry)))
	$(foreach link,$(LIBRARY_LINKS),ln -sf $(SHARED_LIB) '$(DESTDIR)$(link)' &&) true
	@install -d '$(DESTDIR)$(dir $(PC_FILE))'
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(strip $(LIBS))|' packaging/flamesvg.pc.in >'$(DESTDIR)$(PC_FILE)'
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || ldconfig

uninstall:
	rm -f $(foreach file,$(LIBRARY_LINKS) $(PC_FILE) \
		$(foreach entry,$(INSTALLED),$(call field,3,$(entry))),'$(DESTDIR)$(file)')
	rm -rf '$(DESTDIR)$(DOC_DIR)'

DISTRIBUTED := $(sort $(SOURCE_FOLDERS) mk docs golden Makefile README.md CHANGELOG.md \
	action.yml .ci .clang-format .clang-tidy .gitattributes .gitignore $(wildcard *.json *.js))

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --transform 's,^,flamesvg-$(VERSION)/,S' \
		-czf $(BUILD)/flamesvg-$(VERSION).tar.gz $(DISTRIBUTED)

deb:
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
		ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	sh packaging/deb.sh $(BUILD)/deb $(VERSION) '$(DEB_MAINTAINER)' $(LOADED_SONAMES)

test-install: $(BUILD)/flamesvg dist deb
	@$(RUN_TESTS) tests/install/install.test.js
