#!/usr/bin/env bash
# Usage: clean.sh
#
# Stops the build folder's Wine prefixes and removes what the build made. That goes by name,
# because BUILD may be a folder that holds other things too.
source "$(dirname -- "$0")/common.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"

[[ -d $BUILD ]] || exit 0
for prefix in wine wine32; do
    select_prefix "$BUILD/$prefix"
    stop_prefix
    rm -rf -- "$WINEPREFIX" "$WINEPREFIX.log" "$WINEPREFIX.lock"
done
rm -rf -- "${BUILD:?}"/{obj,x86_64,i686,native,sanitize,thread,fuzz,scratch,coverage,dist,winelib}
[[ -n $(ls -A -- "$BUILD") ]] || rmdir -- "$BUILD"
