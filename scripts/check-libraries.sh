#!/bin/sh
# Names each library that the build lacks, with its package. The arguments are the compiler command.
set -eu

# name_package WHAT DEBIAN_PACKAGE HOMEBREW_FORMULA
name_package() {
    if [ "$(uname -s)" != Darwin ]; then
        echo "$1 is missing: install the package $2, or run 'make demo'."
    elif [ "$3" = - ]; then
        echo "$1 is missing: run 'xcode-select --install'."
    else
        echo "$1 is missing: run 'brew install $3'."
    fi >&2
}

if ! command -v "$1" > /dev/null; then
    name_package "The compiler $1" gcc -
    exit 1
fi

if ! command -v pkg-config > /dev/null; then
    name_package pkg-config pkgconf pkgconf
    exit 1
fi

status=0
while read -r name header link package formula; do
    # Apple's linker cannot be asked for a static archive.
    [ "$(uname -s)" != Darwin ] || link=$(echo "$link" | sed 's/:lib\(.*\)\.a/\1/')
    if ! printf '#include <%s>\nint main(void) { return 0; }\n' "$header" |
        "$@" -x c - "$link" -o /dev/null 2> /dev/null; then
        name_package "The library $name" "$package" "$formula"
        status=1
    fi
done << LIBRARIES
SQLite sqlite3ext.h -lc libsqlite3-dev sqlite
utf8proc utf8proc.h -l:libutf8proc.a libutf8proc-dev utf8proc
Snowball libstemmer.h -l:libstemmer.a libstemmer-dev snowball
xxHash xxhash.h -l:libxxhash.a libxxhash-dev xxhash
zlib zlib.h -l:libz.a zlib1g-dev -
libarchive archive.h -larchive libarchive-dev libarchive
bzip2 bzlib.h -lbz2 libbz2-dev -
liblzma lzma.h -llzma liblzma-dev xz
zstd zstd.h -lzstd libzstd-dev zstd
libxml2 libxml/parser.h -lxml2 libxml2-dev -
LIBRARIES
exit $status
