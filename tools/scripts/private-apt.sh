#!/usr/bin/env bash
# Usage: private-apt.sh [SETTING...]
#
# Downloads package lists into the current folder, which takes no root, for "apt-get -c apt.conf".
set -euo pipefail

mkdir -p lists/partial cache/archives/partial
cat - <(printf '%s\n' "$@") >apt.conf <<END
Dir::State::Lists "$PWD/lists";
Dir::Cache "$PWD/cache";
Acquire::Languages "none";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
apt-get -c apt.conf update || true # one dead source fails it, though another may serve
