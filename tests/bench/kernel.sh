#!/usr/bin/env bash
# Usage: [ROUTES=FILE] [ROUNDS=N] kernel.sh
#
# Puts a whole IPv4 table into the kernel of a private network namespace, by bare batched netlink
# and through rtm-run in turn, and times single changes beside it.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/namespace.sh"

readonly rounds=${ROUNDS:-5}

# The route file comes on standard input, since the namespace has a /tmp of its own.
if [[ ${1:-} == --inside ]]; then
    furnish_namespace
    routes=${ROUTES:+/tmp/routes}
    cat >/tmp/routes
    connect . eth0 192.0.2.2/24 . eth1 -
    start_wine
    for ((round = 0; round < rounds; round++)); do
        "$BUILD/native/bench-kernel" "$routes"
        "$BUILD/native/bench-kernel" "$routes" "$BUILD/native/rtm-run" "$BUILD/x86_64/bench-kernel.exe" "$routes"
    done
    exit
fi

reason=$(can_isolate) || die "cannot make network namespaces: $reason"
prepare_base_prefix
make_scratch
select_table
isolated "$BASH" "$ROOT/tests/bench/kernel.sh" --inside <"${TABLE[0]:-/dev/null}" >"$SCRATCH/figures"
awk -f "$ROOT/tests/bench/tabulate.awk" -v title=Kernel -v base="bare netlink" -v inverted=1 \
    -v targets="$ROOT/tests/bench/targets.tsv" "$SCRATCH/figures"
