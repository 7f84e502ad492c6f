/*
 * FRR answers no signed request, so a graceful restart ends without its table. Until its next
 * regular update, a route through it that the system has kept must not give way to a worse one.
 * rtm.dll's table is new after a restart, so only IP Helper knows those routes.
 */
#include "rip.h"

#include <iphlpapi.h>
#include <stdlib.h>

static MIB_IPFORWARDTABLE
    *kept; /* sorted by compare_rows; NULL once every neighbour had its turn */
static uint64_t wait_ends;

static uint64_t prefix_key(const MIB_IPFORWARDROW *row)
{
    return (uint64_t)row->dwForwardDest << 32 | row->dwForwardMask;
}

static int compare_rows(const void *a, const void *b)
{
    return (prefix_key(a) > prefix_key(b)) - (prefix_key(a) < prefix_key(b));
}

void kept_read(void)
{
    ULONG size = 0;
    DWORD error;

    while ((error = GetIpForwardTable(kept, &size, FALSE)) == ERROR_INSUFFICIENT_BUFFER) {
        free(kept);
        size += size / 8; /* the table may be growing */
        kept = malloc(size);
        if (!kept)
            break;
    }
    if (error || !kept) {
        if (error != ERROR_NO_DATA)
            log_line(LOG_ERRORS, "cannot read the routes that were kept: error %lu", error);
        kept_forget();
        return;
    }
    qsort(kept->table, kept->dwNumEntries, sizeof *kept->table, compare_rows);
    wait_ends = GetTickCount64() + router.settings.update_ms * UINT64_C(3) / 2;
}

void kept_forget(void)
{
    free(kept);
    kept = NULL;
}

bool kept_awaits_neighbour(struct prefix prefix)
{
    if (kept && GetTickCount64() >= wait_ends)
        kept_forget();
    if (!kept)
        return false;

    const MIB_IPFORWARDROW wanted = {.dwForwardDest = htonl(prefix.address),
                                     .dwForwardMask = htonl(mask_of_length(prefix.length))};
    const MIB_IPFORWARDROW *row =
        bsearch(&wanted, kept->table, kept->dwNumEntries, sizeof wanted, compare_rows);
    if (!row)
        return false;

    const ip4_addr gateway = ntohl(row->dwForwardNextHop);
    const struct network *network = network_of(gateway, row->dwForwardIfIndex);
    return network && auth_is_set(&network->settings.auth) && !is_own_address(gateway) &&
           !neighbour_is_known(network, gateway);
}
