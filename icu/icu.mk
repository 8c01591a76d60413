# `make invindex_icu.so`: the FTS5 tokenizer `icu`, as an extension that nothing else needs.

ICU_OBJECTS := $(patsubst icu/%.c,build/icu/%.o,$(wildcard icu/*.c))
ICU_BORROWED := $(patsubst %,build/release/%.o,base/array base/task text/characters text/emoji text/fold)

build/icu/%.o: icu/%.c
	@pkg-config --exists icu-uc || { echo "ICU is missing: install libicu-dev" >&2; false; }
	@mkdir -p $(@D)
	@$(CC) $(BASE_FLAGS) $$(pkg-config --cflags icu-uc) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) \
		-MMD -MP -c $< -o $@

invindex_icu.so: $(ICU_OBJECTS) $(ICU_BORROWED)
	@echo "linking $@"
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,--exclude-libs,ALL -Wl,--no-undefined $^ \
		-l:libutf8proc.a $$(pkg-config --libs icu-uc) -o $@

-include $(ICU_OBJECTS:.o=.d)
