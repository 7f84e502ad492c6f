#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] run.sh
#
# Checks random sequences of calls against the model. The quick form always takes the same seeds,
# and the long form new ones.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"

if [[ ${SOAK:-} == 1 ]]; then
    exec "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/model" "$((EPOCHSECONDS * 10000))" 3000
fi
exec "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/model" 1 100
