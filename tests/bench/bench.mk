# `make bench`, or `make bench PARTS='lucene lookups'`. docs/performance.md gives the method.

BENCH_DIR ?= build/bench

LUCENE_PACKAGES := liblucene8-java default-jdk-headless
lucene_jar = /usr/share/maven-repo/org/apache/lucene/lucene-$(1)/8.x/lucene-$(1)-8.x.jar
LUCENE_PATH := $(call lucene_jar,core):$(call lucene_jar,analyzers-common)
JAVA_PEERS := build/java/LucenePeer.class build/java/LuceneEnglish.class

.PHONY: bench lint-java

build/file_text.so: tests/bench/file_text.c
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O2 -fPIC -shared $< -o $@

build/java/%.class: tests/bench/%.java
	@javac -Xlint:all -Werror -cp $(LUCENE_PATH) -d $(@D) $<

lint-java:
	@$(INSTALL_MISSING) $(LUCENE_PACKAGES) clang-format
	@clang-format --dry-run --Werror tests/bench/*.java
	@$(MAKE) --no-print-directory $(JAVA_PEERS)

bench:
	@$(INSTALL_MISSING) $(TEST_PACKAGES) $(LUCENE_PACKAGES) linux-source-6.1 dict-gcide xz-utils time \
		python3-xapian codespell python3-doc
	@$(PARALLEL_MAKE) invindex.so build/file_text.so $(JAVA_PEERS)
	@CLASSPATH=build/java:$(LUCENE_PATH) tclsh tests/bench/bench.tcl $(BENCH_DIR) $(PARTS)
