# make            build/fcull and the libraries (V=1 shows the commands)
# make deps       install what is missing (Debian, Ubuntu); elsewhere, name it
# make demo       cull a shot and a generated city, with and without occlusion, and time it
# make test       make lint       make fuzz       make bench       make bench-gpu
# make peers      the cullers that `make bench` compares with, as plug-ins in build/peers
# make install    make uninstall  make dist       (PREFIX, DESTDIR, CC, CFLAGS and LDFLAGS apply)

BUILD ?= build
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
CFLAGS ?= -O3 -g
GLSLANG ?= glslangValidator
OBJCOPY ?= objcopy
PYTHON ?= python3

VERSION := $(shell sed -n 's/.*define FCULL_VERSION "\(.*\)"/\1/p' include/fcull/base.h)
SOVERSION := 1
# libfcull-core culls. libfcull is the core together with the readers and writers of scene files.
LIBRARIES := fcull fcull-core
LIBRARY_FILES := $(LIBRARIES:%=lib%.a) $(LIBRARIES:%=lib%.so.$(SOVERSION))

# A recipe line that starts with $(call step,VERB) prints the verb and its target in place of
# itself. One that starts with $(Q) prints nothing.
ifneq ($(V),1)
Q := @
step = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-5s%s\n' $1 $@;)
endif

# $(call quote,TEXT) is one word for the shell, whatever spaces and quotes the text holds.
quote = '$(subst ','\'',$1)'

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral -Wvla -Wundef -Wdouble-promotion
# The floating-point flags follow CFLAGS, because results must not depend on them.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -pthread \
	-fPIC -fvisibility=hidden -fno-fast-math -fno-math-errno -fno-trapping-math -ffp-contract=off -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
LIBS_fcull-core := -lm $(LDLIBS)
LIBS_fcull := -lcjson -lmeshoptimizer -ldl $(LIBS_fcull-core)
LIBS := $(LIBS_fcull)

# On a fresh machine the compiler arrives with `deps`, after this is read.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || echo "$$(uname -m)-")
ISAS := portable $(if $(filter x86_64-%,$(MACHINE)),sse2 avx2 avx512) \
	$(if $(filter aarch64-% arm64-%,$(MACHINE)),neon)
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw

DEPS = CC=$(call quote,$(CC)) CPPFLAGS=$(call quote,$(CPPFLAGS) $(CFLAGS)) \
	GLSLANG=$(call quote,$(GLSLANG)) scripts/deps.sh

# The gpu strategy is built if Vulkan's headers and glslang are there, or `deps` is bringing them.
VULKAN := $(if $(filter deps,$(MAKECMDGOALS)),yes,$(shell $(DEPS) vulkan))
SHADER_SOURCES := $(addprefix src/cull/,gpu/cull.comp gpu/filters.glsl gpu/layout.h kernel/error_bounds.h)
ifeq ($(VULKAN),yes)
SHADER := $(BUILD)/src/cull/gpu/cull.comp.spv
LEFT_OUT := src/cull/gpu/absent.c
else
LEFT_OUT := src/cull/gpu/vulkan/% tests/faults/vulkan.c
endif

KERNEL := src/cull/kernel/kernel.c
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(KERNEL) $(LEFT_OUT),$(sort $(shell find $1 -name '*.c'))))
CORE_OBJECTS := $(call objects_of,src/base src/geometry src/motion src/camera src/scene \
	src/occlusion src/cull) $(ISAS:%=$(BUILD)/kernel-%.o) $(SHADER:%=%.o)
LIBRARY_OBJECTS := $(CORE_OBJECTS) $(call objects_of,src/text src/io)
TOOL_OBJECTS := $(filter-out %/main.o,$(call objects_of,src/tool))
PROGRAM_OBJECTS := $(BUILD)/src/tool/main.o $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)

.PHONY: all deps demo peer-deps peers bench bench-gpu install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fcull $(LIBRARY_FILES:%=$(BUILD)/%)

deps:
	@$(DEPS) install

# Every object depends on this record of the flags, which is rewritten when they change.
FLAGS := $(strip $(COMPILE) $(LINK) $(LIBS) $(VULKAN) $(foreach isa,$(ISAS),$(FLAGS_$(isa))))
ifneq ($(FLAGS),$(shell cat $(BUILD)/flags 2>/dev/null))
.PHONY: $(BUILD)/flags
endif
$(BUILD)/flags: | $(filter deps,$(MAKECMDGOALS))
	@$(DEPS) check
	@mkdir -p $(@D)
	@printf '%s\n' $(call quote,$(FLAGS)) >$@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call step,CC) $(COMPILE) -c $< -o $@

$(ISAS:%=$(BUILD)/kernel-%.o): $(BUILD)/kernel-%.o: $(KERNEL) $(BUILD)/flags
	$(call step,CC) $(COMPILE) -DKERNEL_$* $(FLAGS_$*) -c $< -o $@

$(BUILD)/%.spv: % $(SHADER_SOURCES) $(BUILD)/flags
	@mkdir -p $(@D)
	$(call step,GLSL) $(GLSLANG) --quiet --target-env vulkan1.0 -Isrc/cull/gpu -Isrc/cull/kernel $< -o $@

# The shader NAME.comp becomes the array NAME_comp, and its size in bytes, NAME_comp_size.
$(BUILD)/%.spv.o: $(BUILD)/%.spv
	$(Q){ name=$(subst .,_,$(notdir $*)); printf '#include <%s>\n' stddef.h stdint.h; \
		echo "const uint32_t $$name[] = {"; od -An -v -tx4 $< | sed 's/ \(........\)/0x\1,/g'; \
		echo "}; const size_t $${name}_size = sizeof $$name;"; } >$<.c
	$(call step,CC) $(COMPILE) -c $<.c -o $@

$(BUILD)/fcull: $(PROGRAM_OBJECTS)
	$(call step,LINK) $(LINK) $^ $(LIBS) -o $@

$(BUILD)/libfcull.a $(BUILD)/libfcull.so.$(SOVERSION): $(LIBRARY_OBJECTS)
$(BUILD)/libfcull-core.a $(BUILD)/libfcull-core.so.$(SOVERSION): $(CORE_OBJECTS)

$(BUILD)/lib%.so.$(SOVERSION):
	$(call step,LINK) $(LINK) -shared -Wl,-soname,$(@F) $^ $(LIBS_$*) -o $@

# Joined into one object first, so that every name but the public ones can be made local.
$(BUILD)/lib%.a:
	$(Q)$(CC) -r -nostdlib $^ -o $(@:.a=.o)
	$(Q)$(OBJCOPY) --localize-hidden $(@:.a=.o)
	$(call step,AR) $(AR) rcs $@ $(@:.a=.o)

demo: $(BUILD)/fcull
	@printf '\n# The frames of a shot in which each object is seen\n'
	$< cull scenes/shot.gltf --fps 24 --format ranges
	@printf '\n# How many objects each camera sees in a city, and then without those behind buildings\n'
	$< gen city --objects 200000 --cameras 3 -o $(BUILD)/city.fcs
	$< cull $(BUILD)/city.fcs --format summary
	$< cull $(BUILD)/city.fcs --format summary --occlusion
	@printf '\n# Each strategy, verified against the reference and timed\n'
	$< bench $(BUILD)/city.fcs --time 1

# What fcull is set against gets the best code that Clang can make for this CPU. The float32 kernel
# keeps vectors on the stack, and is a tenth slower unless that is aligned.
PEER_FLAGS := -O3 -march=native -ffp-contract=fast -DNDEBUG -Iinclude \
	$(if $(filter x86_64-%,$(MACHINE)),-mprefer-vector-width=512 -mstackrealign)
PEER_FLAGS_bullet := -isystem /usr/include/bullet -lBulletCollision -lLinearMath
PEER_FLAGS_embree := -lembree3

peer-deps:
	@$(DEPS) bench

peers: $(patsubst scripts/bench/%.cpp,$(BUILD)/%.so,$(wildcard scripts/bench/peers/*.cpp))

$(BUILD)/peers/%.so: scripts/bench/peers/%.cpp include/fcull/plugin.h | peer-deps
	@mkdir -p $(@D)
	$(call step,CXX) clang++ -std=c++20 $(PEER_FLAGS) -shared -fPIC -fvisibility=hidden $< \
		$(PEER_FLAGS_$*) -o $@

$(BUILD)/frame: scripts/bench/frame.c $(BUILD)/libfcull-core.a | peer-deps
	$(call step,CC) clang $(PEER_FLAGS) $^ -pthread $(LIBS_fcull-core) -o $@

bench: $(BUILD)/fcull $(BUILD)/frame peers
	$(PYTHON) scripts/bench/run.py $(BUILD)

# It uses the library's private Vulkan layer, to run both shaders in the same way.
$(BUILD)/bench-gpu: $(BUILD)/scripts/bench/gpu.o $(BUILD)/scripts/bench/plain.comp.spv.o $(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK) $^ $(LIBS) -o $@

bench-gpu: $(BUILD)/fcull $(BUILD)/bench-gpu
	$(PYTHON) -B scripts/bench/gpu.py $(BUILD)

BASH_COMPLETION := $(DATADIR)/bash-completion/completions/fcull
ZSH_COMPLETION := $(DATADIR)/zsh/site-functions/_fcull
staged = $(call quote,$(DESTDIR)$1)
# For the shell, one word of the form SOURCE:DESTINATION.
copy = $1:$(call staged,$2)
INSTALLED := $(foreach file,$(wildcard include/*.h include/*/*.h),$(call copy,$(file),$(INCLUDEDIR)/$(file:include/%=%))) \
	$(foreach file,$(LIBRARY_FILES),$(call copy,$(BUILD)/$(file),$(LIBDIR)/$(file))) \
	$(foreach page,$(wildcard man/*),$(call copy,$(page),$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))) \
	$(foreach file,fcull-three.mjs fcull_blender.py fcs_writer.py example_plugin.c,$(call copy,scripts/$(file),$(DATADIR)/fcull/$(file))) \
	$(foreach file,$(SHADER_SOURCES),$(call copy,$(file),$(DATADIR)/fcull/shader/$(notdir $(file)))) \
	$(foreach file,$(SHADER),$(call copy,$(file),$(DATADIR)/fcull/shader/cull.spv)) \
	$(call copy,$(BUILD)/completion.bash,$(BASH_COMPLETION)) $(call copy,$(BUILD)/completion.zsh,$(ZSH_COMPLETION))

$(BUILD)/completion.%: $(BUILD)/fcull
	$(call step,GEN) $(EMULATOR) $< completion $* -o $@

DESCRIPTION_fcull := Batch frustum culling, with scene files
DESCRIPTION_fcull-core := Batch frustum culling

# The link that -l finds, and the pkg-config file, for the library named $1.
define register_library
	$(Q)ln -sf lib$1.so.$(SOVERSION) $(call staged,$(LIBDIR)/lib$1.so)
	$(Q)printf '%s\n' 'Name: $1' 'Description: $(DESCRIPTION_$1)' 'Version: $(VERSION)' \
		$(call quote,Cflags: -I"$(INCLUDEDIR)") $(call quote,Libs: -L"$(LIBDIR)" -l$1) \
		$(call quote,Libs.private: $(LIBS_$1) -pthread) | \
		install -D -m 644 /dev/stdin $(call staged,$(LIBDIR)/pkgconfig/$1.pc)
endef

install: all $(BUILD)/completion.bash $(BUILD)/completion.zsh
	install -D -m 755 $(BUILD)/fcull $(call staged,$(BINDIR)/fcull)
	$(Q)for pair in $(INSTALLED); do install -D -m 644 "$${pair%%:*}" "$${pair#*:}" || exit; done
	$(call register_library,fcull)
	$(call register_library,fcull-core)

uninstall:
	$(Q)for pair in $(INSTALLED); do rm -f "$${pair#*:}"; done
	$(Q)rm -f $(call staged,$(BINDIR)/fcull) $(foreach name,$(LIBRARIES), \
		$(call staged,$(LIBDIR)/lib$(name).so) $(call staged,$(LIBDIR)/pkgconfig/$(name).pc))

dist:
	@mkdir -p $(BUILD)
	tar czf $(BUILD)/fcull-$(VERSION).tar.gz --transform 's,^,fcull-$(VERSION)/,' --sort=name \
		--owner=0 --group=0 --exclude=__pycache__ --exclude=node_modules \
		Makefile README.md CHANGELOG.md docs include man scenes scripts src tests

clean:
	rm -rf $(BUILD) build-*/

include tests/tests.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
