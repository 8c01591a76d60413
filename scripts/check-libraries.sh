#!/bin/sh
# Names each library that the build lacks, with its package. The arguments are the compiler command.
set -eu

if ! command -v "$1" > /dev/null; then
    echo "The compiler $1 is missing: install the package gcc, or run 'make demo'." >&2
    exit 1
fi

if ! command -v pkg-config > /dev/null; then
    echo "pkg-config is missing: install the package pkgconf, or run 'make demo'." >&2
    exit 1
fi

status=0
while read -r name header link package; do
    if ! printf '#include <%s>\nint main(void) { return 0; }\n' "$header" |
        "$@" -x c - "$link" -o /dev/null 2> /dev/null; then
        echo "The library $name is missing: install the package $package, or run 'make demo'." >&2
        status=1
    fi
done << LIBRARIES
SQLite sqlite3ext.h -lc libsqlite3-dev
utf8proc utf8proc.h -l:libutf8proc.a libutf8proc-dev
Snowball libstemmer.h -l:libstemmer.a libstemmer-dev
xxHash xxhash.h -l:libxxhash.a libxxhash-dev
zlib zlib.h -l:libz.a zlib1g-dev
libarchive archive.h -larchive libarchive-dev
bzip2 bzlib.h -lbz2 libbz2-dev
liblzma lzma.h -llzma liblzma-dev
zstd zstd.h -lzstd libzstd-dev
libxml2 libxml/parser.h -lxml2 libxml2-dev
LIBRARIES
exit $status
