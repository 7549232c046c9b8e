# `make` builds build/warpsim. `make help` lists the other targets.

BUILD ?= build
DOCS ?= docs
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
CODEMIRROR ?= /usr/share/javascript/codemirror
EDITOR_LICENSE ?= /usr/share/doc/libjs-codemirror/copyright
VERSION := $(shell sed -n 's/.*WARPSIM_VERSION "\(.*\)"/\1/p' sim/api/warpsim.h)
SONAME := libwarpsim.so.1
PYTHON ?= python3
MPICC ?= mpicc
GPUCC ?= $(if $(shell command -v nvcc),nvcc,hipcc)
GPUFLAGS ?= $(if $(findstring nvcc,$(GPUCC)),-arch=native)
MEASURED ?= ../shared/measured
PIC := -fPIC -fvisibility=hidden
CFLAGS ?= -O3 -g -flto=auto $(PIC) $(if $(filter x86_64,$(shell uname -m)),-march=x86-64-v2)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
    -Wmissing-prototypes -Wformat=2 -Wundef -Wvla
LIBRARIES := glib-2.0 gsl libarchive libconfig sqlite3 yajl
PACKAGES := build-essential pkg-config libglib2.0-dev libarchive-dev libconfig-dev libyajl-dev \
    liblzma-dev libzstd-dev libbz2-dev zlib1g-dev libcsv-dev libgsl-dev libsimgrid-dev libcriterion-dev \
    libsqlite3-dev jq clang-22 rocm-device-libs libomp-dev libopenblas0-serial \
    libthrust-dev libcub-dev libcu++-dev libmicrohttpd-dev libjs-codemirror

# Expanded late, so that `make setup test` works before pkg-config is installed.
PREPROCESS = -std=c17 -D_GNU_SOURCE -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
COMPILE = $(CC) $(PREPROCESS) -ffp-contract=off $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = @echo "LINK $@" && $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lsupc++ -lm

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
MPI := sim/cli/sweep_mpi.c sim/study/sweep/ranks.c
CLI := $(filter-out $(MPI),$(call sources,sim/cli sim/runtime/cc sim/runtime/driver sim/serve/job))
SERVER := $(call sources,sim/serve/server)
COMPANION := $(call sources,sim/timeline/companion)
GENERATORS := $(call sources,validate/generators)
RUNTIME := $(call sources,sim/runtime/library)
EXAMPLE := sim/api/example/saxpy.c
LIBRARY := $(filter-out $(CLI) $(MPI) $(COMPANION) $(SERVER) $(GENERATORS) $(RUNTIME) $(EXAMPLE),$(call sources,model traces sim validate))
TOOLS := $(call sources,tests/bench tests/tools tests/fuzz)
TESTS := $(filter-out $(TOOLS),$(call sources,tests))
SOURCES := $(CLI) $(MPI) $(COMPANION) $(SERVER) $(GENERATORS) $(RUNTIME) $(LIBRARY) $(EXAMPLE) $(TOOLS) $(TESTS)
HEADERS := $(sort $(shell find model traces sim validate tests -name '*.h'))
PROGRAMS := $(wildcard validate/programs/*.cu validate/programs/*.cuh validate/programs/*.hip)
PROBES := $(wildcard validate/probes/*.cu validate/probes/*.cuh)
DATA := $(sort $(wildcard arch_configs/*.cfg arch_configs/*/*.cfg traces/kernels/*.kernel \
    sim/report/page/*.* sim/study/lessons/*.* sim/study/lessons/kernels/*.* \
    validate/kernels/*.kernel validate/data/*.csv validate/measured_kernels/*.csv \
    arch_configs/fitted/*.csv sim/study/exercises/*.* sim/serve/examples/*.* \
    arch_configs/fitted/operators/*.cfg validate/programs/*.*) $(shell find traces/toolchain -path '*/include/*' -type f) \
    $(shell find sim/runtime/cc/toolkit -type f))
# All that decides a sweep's rows, apart from its inputs.
MODEL := $(sort $(shell find model traces sim/core sim/run sim/timeline sim/study/sweep \
    -name '*.[ch]' -o -name '*.def') $(wildcard sim/study/metric.c sim/study/variation*.c \
    arch_configs/fitted/*.csv arch_configs/fitted/operators/library.cfg))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY)) $(BUILD)/embedded.o $(BUILD)/model_digest.o
VALIDATE_OBJECTS := $(filter $(BUILD)/validate/%,$(LIBRARY_OBJECTS))
# All but the program itself link the simulator as one object, which is optimised only once.
SIMULATOR := $(BUILD)/simulator.o $(VALIDATE_OBJECTS)

.PHONY: all library wheel mpi probes install uninstall dist deb fuzz help setup demo test bench fit operators links grades ranges kernels accuracy docs format lint clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/warpsim $(BUILD)/warpsim-timeline $(BUILD)/warpsim-serve ## build the program and its companions

library: all $(BUILD)/$(SONAME) ## also build libwarpsim.so
	ln -sf $(SONAME) $(BUILD)/libwarpsim.so

wheel: library ## pack the Python package, with the library in it, as build/warpsim-VERSION-*.whl
	$(PYTHON) sim/python/build_wheel.py $(VERSION) $(BUILD) $(BUILD)/$(SONAME) $(BUILD)/warpsim-timeline

mpi: all $(BUILD)/warpsim-mpi ## also build what runs sweeps under mpirun (MPICC picks the MPI)

probes: ## build the microbenchmarks for the GPU at hand (GPUCC picks nvcc or hipcc, GPUFLAGS the GPU)
	@mkdir -p $(BUILD)
	$(GPUCC) -std=c++17 -O3 -I. $(GPUFLAGS) -o $(BUILD)/probes validate/probes/probes.cu

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile

setup: ## install the Debian packages that are missing
	@.ci/install $(PACKAGES)

# The loader only finds a library in /usr/local/lib through its cache, which is root's.
REFRESH_LOADER = $(if $(DESTDIR),,$(if $(filter 0,$(shell id -u)),/sbin/ldconfig))

install: library ## install under PREFIX, which DESTDIR can precede
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(addprefix $(BUILD)/,warpsim warpsim-timeline warpsim-serve) $(wildcard $(BUILD)/warpsim-mpi)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib' $(BUILD)/$(SONAME)
	ln -sf $(SONAME) '$(DESTDIR)$(PREFIX)/lib/libwarpsim.so'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include' sim/api/warpsim.h
	sed 's/@VERSION@/$(VERSION)/' sim/api/warpsim.pc.in > $(BUILD)/warpsim.pc
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/pkgconfig' $(BUILD)/warpsim.pc
	sim/cli/install/manual.sh $(BUILD)/warpsim > $(BUILD)/warpsim.1
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' $(BUILD)/warpsim.1
	install -D -m 644 sim/cli/install/completion.bash '$(DESTDIR)$(PREFIX)/share/bash-completion/completions/warpsim'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/warpsim' README.md LICENSE
	$(if $(wildcard $(EDITOR_LICENSE)),install -m 644 $(EDITOR_LICENSE) '$(DESTDIR)$(PREFIX)/share/doc/warpsim/LICENSE.codemirror')
	find docs -type f -exec install -D -m 644 {} '$(DESTDIR)$(PREFIX)/share/doc/warpsim/{}' \;
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/warpsim/traces/examples' traces/examples/*
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/warpsim/sim/api/example' $(EXAMPLE)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/warpsim/sim/python/example' sim/python/example/tour.ipynb
	$(REFRESH_LOADER)

uninstall: ## remove what that installed
	cd '$(DESTDIR)$(PREFIX)' && rm -rf bin/warpsim bin/warpsim-timeline bin/warpsim-serve bin/warpsim-mpi \
	    lib/$(SONAME) lib/libwarpsim.so lib/pkgconfig/warpsim.pc include/warpsim.h \
	    share/man/man1/warpsim.1 share/bash-completion/completions/warpsim share/doc/warpsim
	$(REFRESH_LOADER)

dist: ## pack the source as build/warpsim-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/warpsim-$(VERSION).tar.gz --transform 's|^|warpsim-$(VERSION)/|' --sort=name \
	    --owner=0 --group=0 --numeric-owner .ci .clang-format .clang-tidy .eslintrc.json LICENSE \
	    Makefile README.md arch_configs docs model sim tests traces validate

deb: library ## pack the program and the library as build/warpsim_VERSION_ARCH.deb
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	sim/cli/install/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

demo: all ## run a CUDA program on an NVIDIA and an AMD GPU
	$(BUILD)/warpsim exec traces/examples/heat.cu --gpu h100-sxm5
	$(BUILD)/warpsim exec traces/examples/heat.cu --gpu mi300x

test: all $(BUILD)/run-tests ## run the Criterion tests
	$(BUILD)/run-tests

bench: all $(BUILD)/tests/bench/bench ## measure speed and memory (SECTIONS="exact startup" picks some; BASE=path/to/warpsim compares)
	WARPSIM_COMPILER=clang $(BUILD)/tests/bench/bench $(BUILD)/warpsim $(SECTIONS)

FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
fuzz: $(addprefix fuzz-,$(FUZZ_TARGETS)) ## fuzz each kind of input for FUZZ_SECONDS (needs libclang-rt-22-dev)

fuzz-%: fuzzer
	@tests/fuzz/run.sh build/fuzz/fuzzer $* $(FUZZ_SECONDS)

.PHONY: fuzzer
fuzzer:
	@$(MAKE) --no-print-directory build/fuzz/fuzzer BUILD=build/fuzz CC=clang-22 WARNINGS= \
	    CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=function -fno-sanitize-recover=all'

fit: $(BUILD)/generate-fit ## regenerate arch_configs/fitted/ (CONFIGS="hopper" picks some)
	$< arch_configs/fitted $(CONFIGS)

operators: $(BUILD)/generate-operators ## regenerate arch_configs/fitted/operators/: library factors and hosts' costs
	$< arch_configs/fitted/operators

engines: $(BUILD)/generate-engines ## refit the engines' overheads and the ranges of models, on MEASURED/models
	$< $(MEASURED)/models arch_configs/fitted

links: $(BUILD)/generate-links ## regenerate the fits of the systems, in arch_configs/fitted/
	$< arch_configs/fitted

grades: all $(BUILD)/generate-grades ## regenerate arch_configs/fitted/grades.csv, and the scores that CI keeps to
	$(BUILD)/generate-grades arch_configs/fitted/grades.csv
	.ci/check-accuracy $(BUILD)/warpsim --record

ranges: $(BUILD)/generate-ranges ## regenerate arch_configs/fitted/ranges.csv, from the whole kernels that are set aside
	WARPSIM_COMPILER=clang $< arch_configs/fitted/ranges.csv

kernels: all ## score the bundled whole kernels, and write their figures and plot into the docs
	validate/generators/kernels.sh $(BUILD)/warpsim

accuracy: all ## score every row of MEASURED, and write the tables of docs/reference/accuracy.md
	validate/generators/accuracy.sh $(BUILD)/warpsim $(MEASURED) docs/reference/accuracy.md
	validate/generators/models.sh $(BUILD)/warpsim $(MEASURED) docs/reference/accuracy.md

docs: $(BUILD)/tests/tools/reference ## regenerate the reference tables in docs/
	$< $(DOCS)

format: ## lay out all C code
	clang-format -i $(SOURCES) $(HEADERS) $(PROBES) $(PROGRAMS)

# With warpsim's own CUDA headers. This clang-tidy is older than three of their built-ins.
PROBES_ON_HOST := -x cuda --cuda-host-only --cuda-path=/nonexistent -nogpuinc -nogpulib -std=c++17 \
    -DWARPSIM_WARP_SIZE=32 -I. -isystem traces/toolchain/include -include warpsim.h \
    '-D__nvvm_rcp_approx_ftz_f(x)=(x)' '-D__nvvm_activemask()=0U' '-D__builtin_exp10(x)=(x)'

lint: $(patsubst %.c,$(BUILD)/%.tidy,$(SOURCES)) ## clang-format, clang-tidy, ShellCheck, ESLint and tsc
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS) $(PROBES) $(PROGRAMS)
	clang-tidy --quiet validate/probes/probes.cu -- $(PROBES_ON_HOST) 2> $(BUILD)/probes.tidy.log
	shellcheck -x .ci/run .ci/install* .ci/check* model/support/embed.sh tests/*/*.sh \
	    validate/generators/*.sh \
	    sim/cli/install/* sim/runtime/cc/toolkit/bin/*
	.ci/check-layers
	NODE_PATH=/usr/share/nodejs eslint --format unix sim/report/page/*.js sim/serve/page/*.js tests/pages/*.js
	tsc --project .ci/tsconfig.json

.PHONY: lint-python
lint-python: ## ruff and mypy
	ruff format --no-cache --config sim/python/pyproject.toml --check sim/python tests/sim/python
	ruff check --no-cache --config sim/python/pyproject.toml sim/python tests/sim/python
	mypy --config-file sim/python/pyproject.toml --cache-dir $(BUILD)/mypy sim/python

clean: ## remove what was built
	rm -rf $(BUILD)

# The shared libarchive loads libxml2 and ICU, which is much of a small run's time.
ARCHIVE_READER := -l:libarchive.a -llzma -lzstd -lbz2 -lz
# The shared GSL and SQLite take a millisecond to load, though few runs use them.
STATIC_LIBS := -l:libgsl.a -l:libgslcblas.a -l:libsqlite3.a
PROGRAM_LIBS = $(STATIC_LIBS) $(filter-out -larchive -lgsl% -lsqlite3,$(LIBS)) $(ARCHIVE_READER)

LEAK_RULES := $(if $(findstring -fsanitize=address,$(CFLAGS)),$(BUILD)/tests/support/leaks.o)

$(BUILD)/warpsim: $(call objects,$(CLI)) $(BUILD)/runtime_archive.o $(LIBRARY_OBJECTS) $(LEAK_RULES)
	$(LINK) $(PROGRAM_LIBS)

# GCC 12 crashes if it has to split this link into partitions.
$(BUILD)/simulator.o: $(filter-out $(VALIDATE_OBJECTS),$(LIBRARY_OBJECTS))
	@echo "LINK $@" && $(CC) $(CFLAGS) -r $(if $(findstring clang,$(CC)),,-flinker-output=nolto-rel -flto-partition=none) -o $@ $^

# The default flags make objects that suit both the program and the library. Others may not.
ifneq ($(filter -fPIC,$(CFLAGS)),)
$(BUILD)/$(SONAME): $(BUILD)/simulator.o
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=sim/api/exports.map,--no-undefined $(LIBS)
else
.PHONY: $(BUILD)/$(SONAME)
$(BUILD)/$(SONAME):
	@$(MAKE) --no-print-directory $(BUILD)/pic/$(SONAME) BUILD=$(BUILD)/pic CFLAGS='$(CFLAGS) $(PIC)'
	install $(BUILD)/pic/$(SONAME) $@
endif

$(BUILD)/warpsim-mpi: $(call objects,$(MPI) $(filter-out sim/cli/main.c,$(CLI))) \
    $(BUILD)/runtime_archive.o $(SIMULATOR)
	$(LINK) $(PROGRAM_LIBS)

$(BUILD)/warpsim-mpi $(call objects,$(MPI)): private override CC = $(MPICC)
$(patsubst %.c,$(BUILD)/%.tidy,$(MPI)): private PREPROCESS += \
    $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))

$(BUILD)/$(EXAMPLE:.c=.tidy): private PREPROCESS += -Isim/api

$(BUILD)/warpsim-timeline: $(call objects,$(COMPANION))
	$(LINK) $(shell pkg-config --libs glib-2.0 simgrid)

# A program of its own, since libmicrohttpd loads GnuTLS, which would slow every command's start.
$(BUILD)/warpsim-serve: $(call objects,$(SERVER) model/support/embedded.c) $(BUILD)/served_files.o
	$(LINK) $(shell pkg-config --libs glib-2.0 libmicrohttpd)

PAGE_FILES := $(wildcard sim/serve/page/*.* sim/report/page/*.*)
EDITOR_FILES := $(addprefix $(CODEMIRROR)/,lib/codemirror.js lib/codemirror.css mode/clike/clike.js \
    addon/edit/matchbrackets.js)

$(BUILD)/served_files.o: $(PAGE_FILES) $(wildcard $(EDITOR_FILES)) model/support/embed.sh | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@ls $(EDITOR_FILES) > /dev/null || { echo "CodeMirror 5 is missing; run 'make setup'" >&2; exit 1; }
	@model/support/embed.sh $(PAGE_FILES) $(EDITOR_FILES) > $(@:.o=.c)
	@$(COMPILE) -MF /dev/null -c -o $@ $(@:.o=.c)

$(BUILD)/run-tests: $(call objects,$(TESTS) sim/serve/server/queue.c) $(SIMULATOR)
	$(LINK) $(LIBS) $(shell pkg-config --libs criterion)

$(BUILD)/fuzzer: $(call objects,$(filter tests/fuzz/%,$(TOOLS)) $(filter-out sim/cli/main.c,$(CLI))) \
    $(BUILD)/runtime_archive.o $(LIBRARY_OBJECTS)
	$(LINK) -fsanitize=fuzzer $(LIBS)

$(BUILD)/tests/bench/bench: $(call objects,$(filter tests/bench/%,$(TOOLS)) tests/support/distinct_calls.c \
                                    tests/support/drawn_kernel.c tests/support/lab_client.c) \
    $(SIMULATOR)
	$(LINK) $(LIBS)

# They lie beside the companion, which they start.
$(BUILD)/generate-%: $(BUILD)/validate/generators/%.o $(LIBRARY_OBJECTS) | $(BUILD)/warpsim-timeline
	$(LINK) $(LIBS)

$(addprefix $(BUILD)/tests/tools/,probe_rows reference): %: %.o $(SIMULATOR)
	$(LINK) $(LIBS)

# With -j, `make setup test` must finish installing before it compiles.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c Makefile | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c -o $@ $<

$(BUILD)/embedded.o: $(DATA) $(sort $(dir $(DATA))) model/support/embed.sh | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@model/support/embed.sh $(DATA) > $(@:.o=.c)
	@$(COMPILE) -MF /dev/null -c -o $@ $(@:.o=.c)

# Otherwise no loop over lanes that takes a root or rounds becomes vector instructions.
$(call objects,$(wildcard traces/simt/arithmetic/*.c) traces/isa/amdgcn/functions.c): \
    private override CFLAGS += -fno-math-errno -fno-trapping-math

# Users' programs link it, so it takes none of warpsim's own flags, such as a sanitizer.
$(call objects,$(RUNTIME)): private override CFLAGS = -O2 -fPIC -ffunction-sections

# It includes the API's declarations as system headers, which -MMD leaves out.
$(call objects,$(RUNTIME)): traces/toolchain/include/warpsim/runtime.h \
    $(wildcard traces/toolchain/include/hip/warpsim/*)

# The library's hidden names get a prefix, so that a program may have the same ones.
$(BUILD)/libwarpsim-runtime.a: $(call objects,$(RUNTIME))
	@rm -f $@ && $(AR) rcs $@ $^
	@readelf -sW $@ | awk '$$5 $$6 == "GLOBALHIDDEN" && $$7 != "UND" { print $$8, "warpsim_" $$8 }' > $@.names
	@objcopy --redefine-syms=$@.names $@

$(BUILD)/runtime_archive.o: sim/runtime/cc/runtime_archive.S $(BUILD)/libwarpsim-runtime.a
	@$(CC) -DARCHIVE='"$(lastword $^)"' -c -o $@ $<

$(BUILD)/model_digest.o: $(MODEL) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "const char MODEL_DIGEST[] = \"$$(cat $(MODEL) | sha256sum | cut -c -16)\";" > $(@:.o=.c)
	@$(COMPILE) -MF /dev/null -c -o $@ $(@:.o=.c)

$(BUILD)/%.tidy: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(PREPROCESS) 2> $@.log || { cat $@.log; exit 1; }
	@touch $@

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES))
