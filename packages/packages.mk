# Installation, and the three packages.

PREFIX ?= /usr/local
OBJCOPY ?= objcopy
# Debian's, which has Debian's setuptools and can load extensions.
PYTHON ?= /usr/bin/python3

DIST_PACKAGES := $(BUILD_PACKAGES) python3-pip python3-setuptools python3-wheel
# Node.js often comes from elsewhere, and Debian's npm would then remove it.
INSTALL_NPM := command -v npm > /dev/null || $(INSTALL_MISSING) npm
NOTICES := build/THIRD-PARTY-NOTICES
LINKED_PACKAGES := libutf8proc-dev libstemmer-dev libxxhash-dev zlib1g-dev
TARBALL = invindex-$(VERSION)-linux-$(shell uname -m)
PKG_CONFIG_PREFIX = $(PREFIX)

.PHONY: install dist dist-tarball dist-wheel dist-npm

# One object with one global name, so that neither our names nor those of the libraries inside can
# clash with the host program's.
build/libinvindex.a: $(static_OBJECTS)
	@echo "linking $@"
	@$(CC) -r -nostdlib $(LDFLAGS) $^ $(filter-out -lm,$(LIBRARIES)) -o build/libinvindex.o
	@$(OBJCOPY) --keep-global-symbol=sqlite3_invindex_init build/libinvindex.o
	@$(AR) rcs $@ build/libinvindex.o

$(NOTICES): $(LINKED_PACKAGES:%=/usr/share/doc/%/copyright)
	@mkdir -p $(@D)
	@{ echo 'invindex holds code from these Debian packages, under these licences.'; echo; \
		tail --lines=+1 $^; } > $@

install: build/release/invindex.so build/libinvindex.a
	install -d "$(DESTDIR)$(PREFIX)/lib/pkgconfig" "$(DESTDIR)$(PREFIX)/include"
	install -m 755 build/release/invindex.so "$(DESTDIR)$(PREFIX)/lib"
	install -m 644 build/libinvindex.a "$(DESTDIR)$(PREFIX)/lib"
	install -m 644 ext/invindex.h "$(DESTDIR)$(PREFIX)/include"
	{ printf 'prefix=%s\nversion=%s\n' '$(PKG_CONFIG_PREFIX)' $(VERSION); \
		cat packages/invindex.pc.in; } > "$(DESTDIR)$(PREFIX)/lib/pkgconfig/invindex.pc"
	chmod 644 "$(DESTDIR)$(PREFIX)/lib/pkgconfig/invindex.pc"

dist:
	@$(INSTALL_MISSING) $(DIST_PACKAGES)
	@$(INSTALL_NPM)
	@rm -rf dist build/staging && mkdir -p dist build/staging
	@$(PARALLEL_MAKE) dist-tarball dist-wheel dist-npm
	@ls dist/*

# Its pkg-config file holds wherever it is unpacked.
dist-tarball: build/release/invindex.so build/libinvindex.a $(NOTICES)
	@$(MAKE) --silent install DESTDIR=build/staging/ PREFIX=$(TARBALL) \
		PKG_CONFIG_PREFIX='$$$${pcfiledir}/../..'
	@cp $(NOTICES) build/staging/$(TARBALL)
	@tar --create --gzip --owner=0 --group=0 --file dist/$(TARBALL).tar.gz \
		--directory build/staging $(TARBALL)

dist-wheel: build/release/invindex.so $(NOTICES)
	@MAKEFLAGS= $(PYTHON) -m pip wheel --quiet --no-index --no-build-isolation --no-deps \
		--wheel-dir dist packages/python

dist-npm: build/release/invindex.so $(NOTICES) packages/own-tables.sql
	@cp -R packages/node build/staging && cp $^ build/staging/node
	@cd build/staging/node && \
		npm pkg set version=$(VERSION) "cpu[]=$$(node --print process.arch)" && \
		npm pack --loglevel=error --pack-destination ../../../dist > /dev/null

include tests/packages/tests.mk
