# The Windows build under wine, with conda-forge's SQLite, Python and Tcl for Windows.

WINDOWS_HOST := build/windows-host
on_drive = Z:$(abspath $(1))
WINE_SETTINGS = WINEPREFIX=$(abspath build/wine) WINEDEBUG=-all LC_ALL=C.UTF-8 \
	WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' \
	WINEPATH='$(call on_drive,$(WINDOWS_HOST));$(call on_drive,$(WINDOWS_HOST)/Library/bin)'
WINDOWS_FLAGS := -std=c11 -D_GNU_SOURCE -Iext $(WINDOWS_DEFINES)
WINDOWS_TEST_PROGRAMS := $(addprefix $(WINDOWS)/,invindex.dll names-test.exe mock/pdftotext.exe)

.PHONY: windows-test-programs test-windows bench-windows

windows-test-programs: $(WINDOWS_TEST_PROGRAMS)

$(WINDOWS)/names-test.exe: tests/windows/names.c \
		$(addprefix $(WINDOWS)/,os/windows/names.o os/windows/error.o base/task.o)
	@$(WINDOWS_TOOLS)-gcc $(WINDOWS_FLAGS) -isystem $(WINDOWS)/include $(WARNINGS) -O2 $^ -o $@

$(WINDOWS)/mock/pdftotext.exe: tests/windows/pdftotext.c | $(WINDOWS)/has-compiler
	@mkdir -p $(@D)
	@$(WINDOWS_CC) $(WARNINGS) -O2 $< -o $@

$(WINDOWS_HOST):
	CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix $(abspath $@) \
		--platform win-64 --channel conda-forge sqlite python=3.12 tk=8.6 zstd

build/wine:
	@$(INSTALL_MISSING) wine wine64
	@$(WINE_SETTINGS) wineboot --init > /dev/null 2>&1

test-windows: | $(WINDOWS_HOST) build/wine
	@$(INSTALL_MISSING) $(TEST_PACKAGES)
	@$(PARALLEL_MAKE) invindex.so windows-test-programs
	@$(WINE_SETTINGS) tclsh tests/all.tcl tests/windows/wine.test invindex.so
	@$(WINE_SETTINGS) wine $(WINDOWS_HOST)/Library/bin/tclsh.exe tests/windows/run.tcl $(FILES)

bench-windows: $(WINDOWS)/invindex.dll | $(WINDOWS_HOST) build/wine
	@$(INSTALL_MISSING) tcl libsqlite3-tcl dict-gcide
	@$(WINE_SETTINGS) tclsh tests/windows/bench.tcl $(BENCH_DIR) $(WINDOWS_HOST)/python.exe $<

# These take the place of lint.mk's rule, for the files that need Windows' headers.
define tidy_for_windows
@mkdir -p $(@D)
@if [ -d /usr/$(WINDOWS_TOOLS)/include ]; then clang-tidy --quiet $< -- --target=$(WINDOWS_TOOLS) \
	$(WINDOWS_FLAGS) -idirafter /usr/$(WINDOWS_TOOLS)/include -idirafter /usr/include \
	> $@ 2>&1 || { cat $@; false; }; \
	else echo "clang-tidy $<: skipped, because MinGW-w64 is not installed"; fi
endef
build/tidy/ext/os/windows/%.checked: ext/os/windows/%.c $(filter %.h,$(C_FILES)) .clang-tidy
	$(tidy_for_windows)
build/tidy/tests/windows/%.checked: tests/windows/%.c $(filter %.h,$(C_FILES)) .clang-tidy
	$(tidy_for_windows)
