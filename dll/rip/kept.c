/*
 * FRR answers no signed request, so a graceful restart ends without its table. Until its next
 * regular update, a route through it that the system has kept must not give way to a worse one.
 * rtm.dll's table is new after a restart, so only IP Helper knows those routes.
 */
#include "rip.h"

#include <ws2ipdef.h>

#include <iphlpapi.h>
#include <stdlib.h>

static MIB_IPFORWARDTABLE
    *kept; /* sorted by compare_rows; NULL once every neighbour had its turn */
static uint64_t wait_ends;
static struct prefix *held; /* to be chosen when the wait ends; a prefix may be here twice */
static size_t held_count, held_capacity;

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
    free(held);
    kept = NULL;
    held = NULL;
    held_count = held_capacity = 0;
}

static bool is_awaited(ip4_addr gateway, ULONG iface_index)
{
    const struct network *network = network_of(gateway, iface_index);

    return network && auth_is_set(&network->settings.auth) && !is_own_address(gateway) &&
           !neighbour_is_known(network, gateway);
}

static bool has_awaited_row(struct prefix prefix)
{
    const MIB_IPFORWARDROW wanted = {.dwForwardDest = htonl(prefix.address),
                                     .dwForwardMask = htonl(mask_of_length(prefix.length))};
    const MIB_IPFORWARDROW *end = kept->table + kept->dwNumEntries;
    const MIB_IPFORWARDROW *row =
        bsearch(&wanted, kept->table, kept->dwNumEntries, sizeof wanted, compare_rows);

    while (row && row > kept->table && compare_rows(row - 1, &wanted) == 0)
        row--;
    for (; row && row < end && compare_rows(row, &wanted) == 0; row++) {
        if (is_awaited(ntohl(row->dwForwardNextHop), row->dwForwardIfIndex))
            return true;
    }
    return false;
}

/*
 * Under a run, this project's iphlpapi.dll lists no kept route, and only a lookup gives one. The
 * address is a third of the way through the prefix, since longer prefixes gather at its ends.
 */
static bool has_awaited_lookup(struct prefix prefix)
{
    SOCKADDR_INET destination = {.Ipv4.sin_family = AF_INET}, source;
    MIB_IPFORWARD_ROW2 row;

    destination.Ipv4.sin_addr.s_addr = htonl(prefix.address | ~mask_of_length(prefix.length) / 3);
    return !GetBestRoute2(NULL, 0, NULL, &destination, 0, &row, &source) &&
           row.DestinationPrefix.PrefixLength == prefix.length &&
           is_awaited(ntohl(row.NextHop.Ipv4.sin_addr.s_addr), row.InterfaceIndex);
}

static bool is_waiting(void)
{
    for (const struct network *network = router.networks; network; network = network->next) {
        if (auth_is_set(&network->settings.auth))
            return kept && GetTickCount64() < wait_ends;
    }
    return false;
}

bool kept_holds_back(struct prefix prefix)
{
    if (!is_waiting() || !(has_awaited_row(prefix) || has_awaited_lookup(prefix)))
        return false;
    if (held_count == held_capacity) {
        const size_t capacity = held_capacity * 2 + 64;
        struct prefix *grown = realloc(held, capacity * sizeof *held);

        if (!grown)
            return false;
        held = grown;
        held_capacity = capacity;
    }
    held[held_count++] = prefix;
    return true;
}

uint64_t kept_due(void)
{
    return held_count > 0 ? wait_ends : NEVER;
}

bool kept_release(struct prefix *prefix)
{
    if (!kept || GetTickCount64() < wait_ends)
        return false;
    if (held_count == 0) {
        kept_forget();
        return false;
    }
    *prefix = held[--held_count];
    return true;
}
