#!/bin/sh
# unpack-sources.sh DIRECTORY PACKAGE...
# Unpacks the distribution's source packages, with its patches applied, as DIRECTORY/PACKAGE. apt
# works on a private state, so the machine's own configuration is left as it is.
# Where a mirror lacks the newest source, that of the installed version stands in, and is listed in
# DIRECTORY/outdated unless that is known to be harmless.
set -eu

# A stand-in, and a newer version whose fixes touch nothing that we link: compiled, the two differ
# only in crc32_combine and gzwrite.c.
HARMLESS='zlib=1:1.2.13.dfsg-1 1:1.2.13.dfsg-1+deb12u1'

directory=$1
# SUITE may name a release other than this machine's.
own_suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
shift
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT

mkdir -p "$state/lists/partial" "$state/parts" "$state/root" "$(dirname "$directory")"
for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources \
    /etc/apt/sources.list.d/ubuntu.sources; do
    [ ! -f "$list" ] || sed -e '/^deb-src /d' -e 's/^deb /deb-src /' \
        -e "s/$own_suite/${SUITE:-$own_suite}/g" \
        -e 's/^Types:.*/Types: deb-src/' "$list" > "$state/parts/$(basename "$list")"
done
cat > "$state/apt.conf" << CONFIGURATION
#clear APT::Update;
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$state/parts";
Dir::State "$state";
Dir::State::status "/dev/null";
Dir::Cache "$state";
CONFIGURATION

echo "Unpacking the sources of: $*"
# apt downloads as a user of its own, who may write only to "partial".
chmod 755 "$state"
# Without the list of security updates, apt would settle for an older version.
apt-get -qq --config-file "$state/apt.conf" --error-on=any update
download() (
    cd "$state/lists/partial"
    apt-get -qq --config-file "$state/apt.conf" source --only-source --download-only "$1" > /dev/null
)
for package in "$@"; do
    if ! download "$package"; then
        installed=$(dpkg-query --show --showformat='${source:Package}=${source:Version}\n' |
            grep "^$package=" | head -n 1)
        echo "The mirror lacks the newest source of $package; trying $installed." >&2
        rm -f "$state/lists/partial/${package}_"*
        download "$installed"
        newest=$(apt-cache --config-file "$state/apt.conf" showsrc --only-source "$package" |
            sed -n 's/^Version: //p' | sort --version-sort | tail -n 1)
        [ "$installed $newest" = "$HARMLESS" ] || echo "$installed" >> "$state/root/outdated"
    fi
    # apt has checked the files against the archive's signed list.
    dpkg-source -q --no-check --no-copy --extract "$state/lists/partial/${package}_"*.dsc \
        "$state/root/$package" > /dev/null
done
rm -rf "$directory"
mv "$state/root" "$directory"
