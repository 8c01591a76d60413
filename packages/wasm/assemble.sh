#!/bin/sh
# assemble.sh SQLITE_SOURCE AMALGAMATION DIRECTORY
# Joins the scripts of SQLite's JavaScript API in the order of its own makefile, with its own tools.
# For each host it writes HOST-api.js, which goes inside Emscripten's module, and HOST-end.js.
set -eu

source=$1 amalgamation=$2 out=$3
wasm=$source/ext/wasm
api=$wasm/api
mkdir -p "$out"

cc '-DCMPP_DEFAULT_DELIM="//#"' "$wasm/c-pp.c" -lsqlite3 -o "$out/c-pp"
cc -I"$amalgamation" "$source/tool/version-info.c" -o "$out/version-info"

{
    cat "$api/sqlite3-license-version-header.js" "$api/pre-js.c-pp.js" "$api/post-js-header.js" \
        "$api/sqlite3-api-prologue.js" "$wasm/common/whwasmutil.js" "$wasm/jaccwabyt/jaccwabyt.js" \
        "$api/sqlite3-api-glue.js"
    echo "globalThis.sqlite3ApiBootstrap.initializers.push((sqlite3) => {"
    echo "  sqlite3.version = $("$out/version-info" --json);"
    echo "});"
    cat "$api/sqlite3-api-oo1.js" "$api/sqlite3-api-worker1.js" "$api/sqlite3-vfs-helper.c-pp.js" \
        "$api/sqlite3-vtab-helper.c-pp.js" "$api/sqlite3-vfs-opfs.c-pp.js" \
        "$api/sqlite3-vfs-opfs-sahpool.c-pp.js" "$api/sqlite3-api-cleanup.js" \
        "$api/post-js-footer.js"
} > "$out/api.c-pp.js"

for host in browser node; do
    set -- -Dtarget=es6-module -Dtarget=es6-bundler-friendly "-Dtarget=$host"
    "$out/c-pp" -f "$out/api.c-pp.js" -o "$out/$host-api.js" "$@"
    "$out/c-pp" -f "$api/extern-post-js.c-pp.js" -o "$out/$host-end.js" "$@"
done
