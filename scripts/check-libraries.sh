#!/bin/sh
# Names each library that the build lacks, with its package. The arguments are the compiler command.
set -eu

if ! command -v "$1" > /dev/null; then
    echo "The compiler $1 is missing: install the package gcc, or run 'make demo'." >&2
    exit 1
fi

status=0
while read -r name header archive package; do
    link=
    [ "$archive" = - ] || link="-l:$archive"
    if ! printf '#include <%s>\nint main(void) { return 0; }\n' "$header" |
        "$@" -x c - ${link:+"$link"} -o /dev/null 2> /dev/null; then
        echo "The library $name is missing: install the package $package, or run 'make demo'." >&2
        status=1
    fi
done << LIBRARIES
SQLite sqlite3ext.h - libsqlite3-dev
utf8proc utf8proc.h libutf8proc.a libutf8proc-dev
Snowball libstemmer.h libstemmer.a libstemmer-dev
xxHash xxhash.h libxxhash.a libxxhash-dev
zlib zlib.h libz.a zlib1g-dev
LIBRARIES
exit $status
