#!/bin/sh
# unpack-foreign.sh ARCHITECTURE DIRECTORY PACKAGE...
# Unpacks another architecture's Debian packages into a new directory. apt works on a private
# state, so the machine's own installation is left as it is.
set -eu

architecture=$1 directory=$2
shift 2
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT

mkdir -p "$state/lists/partial" "$state/root" "$(dirname "$directory")"
cat > "$state/apt.conf" << CONFIGURATION
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "$architecture";
Dir::State "$state";
Dir::State::status "/dev/null";
Dir::Cache "$state";
CONFIGURATION

echo "Unpacking for $architecture: $*"
# apt downloads as a user of its own, who may write only to "partial".
chmod 755 "$state"
apt-get -qq --config-file "$state/apt.conf" update
(cd "$state/lists/partial" && apt-get -qq --config-file "$state/apt.conf" download "$@")
for package in "$state"/lists/partial/*.deb; do
    dpkg-deb --extract "$package" "$state/root"
done
mv "$state/root" "$directory"
