# `make test-documents`: the readers of formats against independent ones, on real files.

DOCUMENT_PACKAGES := debian-reference-en debian-reference-de debian-reference-ja python3-doc \
	debian-policy debmake-doc developers-reference poppler-utils libreoffice-writer-nogui python3-html5lib \
	python3-pdfminer

.PHONY: test-documents

test-documents:
	@$(INSTALL_MISSING) $(BUILD_PACKAGES) $(DOCUMENT_PACKAGES)
	@$(PARALLEL_MAKE) invindex.so
	@/usr/bin/python3 -B tests/real-documents/compare.py ./invindex
