#!/bin/sh
# Installs the packages of the list files that are named, while an image is built. A base that has them all is left as it is.
set -eu
missing=$(sed 's/#.*//' "$@" | xargs -n 1 | while read -r package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || echo "$package"
done)
[ -n "$missing" ] || exit 0

export DEBIAN_FRONTEND=noninteractive
apt-get update -q
# Backports come from the mirror that the base already uses.
if [ -z "$(apt-get indextargets 'Codename: trixie-backports')" ]; then
    # shellcheck disable=SC2016 # apt expands this.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: trixie' | head -n 1)
    echo "deb ${mirror:?the base image must be Debian 13, with its apt sources} trixie-backports main" \
        >/etc/apt/sources.list.d/backports.list
    apt-get update -q
fi
install -m 644 "$(dirname "$0")/../libreoffice.pref" /etc/apt/preferences.d/
echo "$missing" | xargs apt-get install -q -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io
apt-get clean
rm -rf /var/lib/apt/lists/*
