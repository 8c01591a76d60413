#!/bin/sh
# Writes the given SQL files as C initialisers: {"name", "text"}, without their comment lines.
set -eu

for file in "$@"; do
    echo "{\"$(basename "$file" .sql)\","
    sed -e '/^ *--/d' -e 's/[\\"]/\\&/g' -e 's/.*/ "&\\n"/' "$file"
    echo "},"
done
