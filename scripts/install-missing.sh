#!/bin/sh
# Installs those of the named Debian packages that are missing, and says which.
set -eu

if ! command -v dpkg-query > /dev/null; then
    echo "This is not Debian or Ubuntu; see that you have the equivalents of: $*" >&2
    exit 0
fi

missing=
for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2> /dev/null |
        grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing the missing packages:$missing"
as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}
as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -o DPkg::Lock::Timeout=300 --yes --no-install-recommends $missing > /dev/null
