#!/bin/sh
# Runs the main job with the wheel and both npm packages of dist/, outside the checkout. It needs only
# a POSIX shell, a Python that can load extensions, and Node 22, so it also runs on macOS and Windows.
set -eu

checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$checkout/samples/animals" .

export CREATE="CREATE VIRTUAL TABLE idx USING invindex(dir='animals'); SELECT invindex_views('idx')"
export QUERY="SELECT line FROM idx_lines WHERE word = 'cat'"
expect_line() {
    line=$("$@" | tr -d '\r')
    echo "$1: $line"
    [ "$line" = 'cat->3:{(d1.txt,2,4),(d2.txt,3,5),(d4.txt,1,5)}' ]
}

python -m pip install --quiet --no-index --find-links "$checkout/dist" --target . sqlite-invindex
expect_line python -c 'import os, sqlite3, sqlite_invindex
db = sqlite3.connect("python.db")
sqlite_invindex.load(db)
db.executescript(os.environ["CREATE"])
print(*db.execute(os.environ["QUERY"]).fetchone())'

npm install --prefix . --offline --loglevel=error "$checkout"/dist/sqlite-invindex-[0-9]*.tgz
expect_line node --print 'const { DatabaseSync } = require("node:sqlite");
const db = new DatabaseSync("node.db", { allowExtension: true });
require("sqlite-invindex").load(db);
db.exec(process.env.CREATE);
db.prepare(process.env.QUERY).get().line'

npm install --prefix . --offline --loglevel=error "$checkout"/dist/sqlite-invindex-wasm-*.tgz
expect_line node --input-type=module --eval 'import fs from "node:fs";
import initialize from "sqlite-invindex-wasm";
const db = new (await initialize()).oo1.DB("wasm.db");
db.exec("CREATE TABLE animals(name TEXT PRIMARY KEY, body)");
for (const name of fs.readdirSync("animals"))
  db.exec("INSERT INTO animals VALUES (?, ?)", { bind: [name, fs.readFileSync("animals/" + name, "utf8")] });
db.exec(process.env.CREATE.replace(/dir=[^)]*/, "source=animals, text=body"));
console.log(db.selectValue(process.env.QUERY))'
