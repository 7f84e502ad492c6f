#!/usr/bin/env bash
# Runs the conformance suite on the DLL that winegcc built. The one beside a program wins.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"

cp -- "$BUILD/x86_64/conformance.exe" "$BUILD/winelib"
"$ROOT/tools/scripts/wine-run.sh" "$BUILD/winelib/conformance.exe"
