# `make` builds build/flamesvg. The other targets are in mk/, a file for each job.

VERSION := 0.2.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all clean
all: $(BUILD)/flamesvg

# `make setup GOAL...` installs first and only then looks for libraries, even under -j.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
include mk/setup.mk
else
include mk/libraries.mk mk/build.mk
include $(filter-out mk/setup.mk mk/libraries.mk mk/build.mk,$(wildcard mk/*.mk))

clean:
	rm -rf $(BUILD)
endif
