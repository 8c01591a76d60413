# `make bench`, or `make bench PARTS='search lookups'`. docs/performance.md gives the method.

BENCH_DIR ?= build/bench

.PHONY: bench

build/file_text.so: tests/bench/file_text.c
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O2 -fPIC -shared $< -o $@

bench:
	@$(INSTALL_MISSING) $(TEST_PACKAGES) linux-source-6.1 dict-gcide xz-utils time
	@$(PARALLEL_MAKE) invindex.so build/file_text.so
	@tclsh tests/bench/bench.tcl $(BENCH_DIR) $(PARTS)
