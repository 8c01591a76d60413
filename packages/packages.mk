# Installation, and the three packages.

PREFIX ?= /usr/local
OBJCOPY ?= objcopy
# Debian's, which has Debian's setuptools and can load extensions.
PYTHON ?= /usr/bin/python3

DIST_PACKAGES := $(BUILD_PACKAGES) python3-pip python3-setuptools python3-wheel
# Node.js often comes from elsewhere, and Debian's npm would then remove it.
INSTALL_NPM := command -v npm > /dev/null || $(INSTALL_MISSING) npm
SOURCE_PACKAGES := gcc libc6-dev dpkg-dev
LINKED_PACKAGES := libutf8proc-dev libstemmer-dev libxxhash-dev zlib1g-dev
TARBALL = invindex-$(VERSION)-linux-$(shell uname -m)
MAKE_WHEEL = MAKEFLAGS= $(PYTHON) -m pip wheel --quiet --no-index --no-build-isolation --no-deps \
	packages/python

.PHONY: install dist dist-tarball dist-wheel dist-npm

# $(call static_library,LIBRARIES) is a recipe. It makes one object with one global name, so that
# neither our names nor those of the libraries inside can clash with the host program's.
define static_library
@echo "linking $@"
@$(CC) -r -nostdlib $(LDFLAGS) $(filter %.o,$^) $(1) -o $(@:.a=.o)
@$(OBJCOPY) --keep-global-symbol=sqlite3_invindex_init $(@:.a=.o)
@$(AR) rcs $@ $(@:.a=.o)
endef

# $(call install_in,DIRECTORY,PREFIX,SHARED_LIBRARIES) is a recipe that installs $^. The last two
# are for the pkg-config file.
define install_in
install -d "$(1)/lib/pkgconfig" "$(1)/include" "$(1)/share/invindex/recipes"
install -m 755 $(filter %.so,$^) "$(1)/lib"
install -m 644 $(filter %.a,$^) "$(1)/lib"
install -m 644 ext/invindex.h "$(1)/include"
install -m 644 sql/recipes/*.sql "$(1)/share/invindex/recipes"
{ printf 'prefix=%s\nversion=%s\nshared_libraries=%s\n' '$(2)' $(VERSION) '$(3)'; \
	cat packages/invindex.pc.in; } > "$(1)/lib/pkgconfig/invindex.pc"
chmod 644 "$(1)/lib/pkgconfig/invindex.pc"
endef

build/libinvindex.a: $(static_OBJECTS)
	$(call static_library,$(STATIC_LIBRARIES))

build/release/THIRD-PARTY-NOTICES: $(LINKED_PACKAGES:%=/usr/share/doc/%/copyright)
	@mkdir -p $(@D)
	@{ echo 'invindex holds code from these Debian packages, under these licences.'; echo; \
		tail --lines=+1 $^; } > $@

install: build/release/invindex.so build/libinvindex.a
	$(call install_in,$(DESTDIR)$(PREFIX),$(PREFIX),$(SHARED_LIBRARIES))

MAKE_LIBRARIES = $(MAKE) --no-print-directory -f packages/libraries/libraries.mk

build/sources/ready: scripts/unpack-sources.sh
	@$(INSTALL_MISSING) $(SOURCE_PACKAGES)
	@+$(MAKE_LIBRARIES) sources

# $(call bundled,NAME,COMPILER[,ARCHIVER[,PLATFORM]]) makes the rules for a build/NAME/invindex.so that
# holds all of its libraries, and for THIRD-PARTY-NOTICES beside it. It sets NAME-static_OBJECTS too.
define bundled
$(call variant,$(1),$$(CFLAGS),$(2),$(4))
$(call variant,$(1)-static,$$(CFLAGS) -DSQLITE_CORE,$(2),$(4))
build/$(1)/libraries.a build/$(1)/THIRD-PARTY-NOTICES &: build/sources/ready \
		$$(wildcard packages/libraries/*.mk packages/libraries/*/*)
	@+$$(MAKE_LIBRARIES) CC='$(2)' AR='$(or $(3),$$(AR))' OUT=build/$(1)
$$($(1)_OBJECTS) $$($(1)-static_OBJECTS): build/$(1)/libraries.a
build/$(1)/% build/$(1)-static/%: private LIBRARY_HEADERS := -isystem build/$(1)/include
build/$(1)/% build/$(1)-static/%: private LIBRARIES := build/$(1)/libraries.a -lm \
	-Wl,--gc-sections,--no-undefined
endef

$(eval $(call bundled,dist,$$(CC)))
DIST_FILES := build/dist/invindex.so build/dist/THIRD-PARTY-NOTICES

build/dist/libinvindex.a: $(dist-static_OBJECTS)
	$(call static_library,build/dist/libraries.a)

dist: build/sources/ready
	@if [ -f build/sources/outdated ]; then \
		echo "These sources lack their newest patches:" $$(cat build/sources/outdated) >&2; \
		[ -n "$(ALLOW_OUTDATED)" ] || { \
			echo "Remove build/sources and try again, or give ALLOW_OUTDATED=1." >&2; exit 1; }; fi
	@$(INSTALL_MISSING) $(DIST_PACKAGES)
	@$(INSTALL_NPM)
	@rm -rf dist build/staging && mkdir -p dist build/staging
	@$(PARALLEL_MAKE) --silent dist-tarball dist-wheel dist-npm
	@ls dist/*

# Its pkg-config file holds wherever it is unpacked.
dist-tarball: $(DIST_FILES) build/dist/libinvindex.a
	$(call install_in,build/staging/$(TARBALL),$${pcfiledir}/../..,)
	@cp build/dist/THIRD-PARTY-NOTICES build/staging/$(TARBALL)
	@tar --create --gzip --owner=0 --group=0 --file dist/$(TARBALL).tar.gz \
		--directory build/staging $(TARBALL)

dist-wheel: $(DIST_FILES)
	@INVINDEX_BUILD=build/dist $(MAKE_WHEEL) --wheel-dir dist

dist-npm: $(DIST_FILES) packages/own-tables.sql
	@cp -R packages/node build/staging && cp -R $^ sql/recipes build/staging/node
	@cd build/staging/node && \
		npm pkg set version=$(VERSION) "cpu[]=$$(node --print process.arch)" && \
		npm pack --loglevel=error --pack-destination ../../../dist > /dev/null

include $(wildcard packages/targets/*.mk)
include tests/packages/tests.mk
