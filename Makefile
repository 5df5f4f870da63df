# make            build/fcull and the library
# make deps       install what is missing (Debian, Ubuntu); elsewhere, name it
# make demo       cull, verify and time a generated city
# make test       make lint       make fuzz       make bench
# make install    make uninstall  make dist       (PREFIX, DESTDIR, CC, CFLAGS and LDFLAGS apply)

BUILD ?= build
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
CFLAGS ?= -O3 -g
OBJCOPY ?= objcopy
PYTHON ?= python3

VERSION := $(shell sed -n 's/.*define FCULL_VERSION "\(.*\)"/\1/p' include/fcull/base.h)
SONAME := libfcull.so.1

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral -Wvla -Wundef -Wdouble-promotion
# The floating-point flags follow CFLAGS, because results must not depend on them.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -pthread \
	-fPIC -fvisibility=hidden -fno-fast-math -fno-math-errno -ffp-contract=off -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
LIBS := -lcjson -lmeshoptimizer -lm $(LDLIBS)

# On a fresh machine the compiler arrives with `deps`, after this is read.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || echo "$$(uname -m)-")
ISAS := portable $(if $(filter x86_64-%,$(MACHINE)),sse2 avx2 avx512) \
	$(if $(filter aarch64-% arm64-%,$(MACHINE)),neon)
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw

KERNEL := src/cull/kernel/kernel.c
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(KERNEL),$(sort $(shell find $1 -name '*.c'))))
LIBRARY_OBJECTS := $(call objects_of,src/base src/geometry src/camera src/scene src/cull src/text src/io) \
	$(ISAS:%=$(BUILD)/kernel-%.o)
TOOL_OBJECTS := $(filter-out %/main.o,$(call objects_of,src/tool))
PROGRAM_OBJECTS := $(BUILD)/src/tool/main.o $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)

.PHONY: all deps demo bench install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fcull $(BUILD)/libfcull.a $(BUILD)/$(SONAME)

deps:
	@CC='$(CC)' scripts/deps.sh install

$(BUILD)/.libraries-found: | $(filter deps,$(MAKECMDGOALS))
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS) $(CFLAGS)' scripts/deps.sh check
	@mkdir -p $(@D) && touch $@

$(BUILD)/%.o: %.c | $(BUILD)/.libraries-found
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(ISAS:%=$(BUILD)/kernel-%.o): $(BUILD)/kernel-%.o: $(KERNEL) | $(BUILD)/.libraries-found
	$(COMPILE) -DKERNEL_$* $(FLAGS_$*) -c $< -o $@

$(BUILD)/fcull: $(PROGRAM_OBJECTS)
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(LIBS) -o $@

# Joined into one object first, so that every name but the public ones can be made local.
$(BUILD)/libfcull.a: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/libfcull.o
	$(OBJCOPY) --localize-hidden $(BUILD)/libfcull.o
	$(AR) rcs $@ $(BUILD)/libfcull.o

demo: $(BUILD)/fcull
	$< gen city --objects 200000 --cameras 8 -o $(BUILD)/city.fcs
	$< cull $(BUILD)/city.fcs --format summary
	$< verify $(BUILD)/city.fcs
	$< bench $(BUILD)/city.fcs

bench: $(BUILD)/fcull $(BUILD)/libfcull.a
	@CC='$(CC)' scripts/deps.sh bench
	$(PYTHON) scripts/bench/run.py $(BUILD)

BASH_COMPLETION := $(DATADIR)/bash-completion/completions/fcull
ZSH_COMPLETION := $(DATADIR)/zsh/site-functions/_fcull
PKG_CONFIG_FILE := $(LIBDIR)/pkgconfig/fcull.pc
# Each is SOURCE:DESTINATION.
INSTALLED := $(foreach file,$(wildcard include/*.h include/*/*.h),$(file):$(file:include/%=$(INCLUDEDIR)/%)) \
	$(foreach file,libfcull.a $(SONAME),$(BUILD)/$(file):$(LIBDIR)/$(file)) \
	$(foreach page,$(wildcard man/*),$(page):$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach file,fcull-three.mjs fcull_blender.py fcs_writer.py,scripts/$(file):$(DATADIR)/fcull/$(file)) \
	$(BUILD)/completion.bash:$(BASH_COMPLETION) $(BUILD)/completion.zsh:$(ZSH_COMPLETION)

$(BUILD)/completion.%: $(BUILD)/fcull
	$(EMULATOR) $< completion $* -o $@

install: all $(BUILD)/completion.bash $(BUILD)/completion.zsh
	install -D -m 755 $(BUILD)/fcull '$(DESTDIR)$(BINDIR)/fcull'
	for pair in $(INSTALLED); do install -D -m 644 "$${pair%%:*}" "$(DESTDIR)$${pair#*:}" || exit; done
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libfcull.so'
	printf '%s\n' 'Name: fcull' 'Description: Batch frustum culling' 'Version: $(VERSION)' \
		'Cflags: -I$(INCLUDEDIR)' 'Libs: -L$(LIBDIR) -lfcull' 'Libs.private: $(LIBS) -pthread' | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(PKG_CONFIG_FILE)'

uninstall:
	for pair in $(INSTALLED) :$(BINDIR)/fcull :$(LIBDIR)/libfcull.so :$(PKG_CONFIG_FILE); do \
		rm -f "$(DESTDIR)$${pair#*:}"; done

dist:
	@mkdir -p $(BUILD)
	tar czf $(BUILD)/fcull-$(VERSION).tar.gz --transform 's,^,fcull-$(VERSION)/,' --sort=name \
		--owner=0 --group=0 --exclude=__pycache__ --exclude=node_modules \
		Makefile README.md CHANGELOG.md docs include man scenes scripts src tests

clean:
	rm -rf $(BUILD) build-*/

include tests/tests.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
