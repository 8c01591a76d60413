#!/bin/sh
# pack-npm.sh VERSION TARGET...
# Writes the npm package into dist/, with the extension of each target that has an archive there.
set -eu

version=$1
shift
staging=build/staging/node
rm -rf $staging dist/sqlite-invindex-[0-9]*.tgz
cp -R packages/node $staging
cp -R packages/own-tables.sql sql/recipes $staging

for target in "$@"; do
    archive=invindex-$version-$target
    [ -f "dist/$archive.tar.gz" ] || continue
    tar --extract --file "dist/$archive.tar.gz" --directory $staging
    library=$(echo "$staging/$archive"/lib/invindex.*)
    mv "$library" "$staging/invindex.$target.${library##*.}"
    mv "$staging/$archive/THIRD-PARTY-NOTICES" "$staging/THIRD-PARTY-NOTICES.$target"
done

cd $staging
npm pkg set version="$version"
npm pack --loglevel=error --pack-destination ../../../dist > /dev/null
