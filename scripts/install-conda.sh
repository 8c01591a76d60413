#!/bin/sh
# install-conda.sh DIRECTORY PACKAGE...
# Installs conda-forge's packages in a directory of their own, and then writes DIRECTORY/ready.
set -eu

directory=$1
shift
if ! command -v micromamba > /dev/null; then
    echo "micromamba is missing. Install it, so that this can fetch from conda-forge: $*" >&2
    exit 1
fi

echo "Installing from conda-forge: $*"
rm -rf "$directory"
mkdir -p "$(dirname "$directory")"
micromamba create --yes --quiet --prefix "$PWD/$directory" --override-channels \
    --channel conda-forge "$@"
touch "$directory/ready"
