# Finds the libraries. `make ELF=no ARCHIVE=no DEMANGLE=no VECTOR=no` leaves out the optional parts.

PACKAGES := zlib libcjson libpcre2-8 libzstd libutf8proc
# xxHash is compiled in from its header.
UNLINKED_PACKAGES := libxxhash

# The name that a library has at run time: libxml2.so.2 comes before libxml2.so.2.9.14.
soname = $(notdir $(firstword $(sort $(foreach file,$(wildcard $1.so.* $1.*.dylib),\
	$(if $(filter $(realpath $1.so $1.dylib),$(realpath $(file))),$(file))))))

# $(call load_on_demand,PACKAGE,FILE,MACRO) defines FSVG_MACRO_SONAME, for base/library.h.
define load_on_demand
UNLINKED_PACKAGES += $1
$3_SONAME := $(call soname,$(shell $(PKG_CONFIG) --variable=libdir $1 2>/dev/null)/$2)
LOADED_SONAMES += $$($3_SONAME)
NOT_SHARED += $$(if $$($3_SONAME),,$2)
FEATURES += -DFSVG_$3_SONAME='"$$($3_SONAME)"'
endef

$(eval $(call load_on_demand,libxml-2.0,libxml2,LIBXML))
$(eval $(call load_on_demand,sqlite3,libsqlite3,SQLITE))
$(eval $(call load_on_demand,libbrotlienc,libbrotlienc,BROTLI))
$(eval $(call load_on_demand,libbrotlidec,libbrotlidec,BROTLI_DECODER))

ELF ?= $(shell $(PKG_CONFIG) --exists libelf libdw && echo yes)
ifeq ($(ELF),yes)
$(eval $(call load_on_demand,libelf,libelf,LIBELF))
$(eval $(call load_on_demand,libdw,libdw,LIBDW))
FEATURES += -DFSVG_HAVE_ELF
endif

ARCHIVE ?= $(shell $(PKG_CONFIG) --exists libarchive && echo yes)
ifeq ($(ARCHIVE),yes)
$(eval $(call load_on_demand,libarchive,libarchive,LIBARCHIVE))
FEATURES += -DFSVG_HAVE_ARCHIVE
endif

DEMANGLE ?= $(shell $(CC) $(CPPFLAGS) -E -include libiberty/demangle.h -xc /dev/null \
	>/dev/null 2>&1 && echo yes)
ifeq ($(DEMANGLE),yes)
FEATURES += -DFSVG_HAVE_DEMANGLE
OTHER_LIBS += -liberty
endif

ifeq ($(VECTOR),no)
FEATURES += -DFSVG_NO_VECTOR
endif

# Their headers count as the system's, so that only our own code raises warnings.
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES) $(UNLINKED_PACKAGES) 2>/dev/null))
PACKAGE_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null)
LIBS := $(PACKAGE_LIBS) $(OTHER_LIBS) -lm -ldl -pthread

.PHONY: have-libraries
have-libraries:
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES) $(UNLINKED_PACKAGES) || \
		{ echo 'Libraries are missing; `make setup` installs them.' >&2; exit 1; }
	$(if $(strip $(NOT_SHARED)),$(error No shared library was found for $(strip $(NOT_SHARED))))

# What the tests, linters and benchmarks need from npm.
NODE_MODULES ?= node_modules/.package-lock.json

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
