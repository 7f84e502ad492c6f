/* The manager's own routes never resolve a gateway, so no route can come to rely on itself. */
#include "rtmhost/routes/lookup.h"

#include <string.h>

#include "rtmhost/base/addresses.h"

/* A struct gateway begins with its address, so this compares those too. */
static int compare_addresses(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct prefix));
}

static struct table_hops resolve(const struct prefix *address)
{
    struct table_routes routes;
    struct table_hops hops = {0};

    table_look_up_learned(address, &routes);
    for (size_t i = 0; i < routes.count; i++) {
        struct table_hop hop = routes.at[i].hop;
        const bool is_on_link = is_unspecified(&hop.gateway);

        if ((routes.at[i].flags & RTM_ROUTE_FLAGS_FORWARDING) ||
            (hop.flags & RTM_NEXTHOP_FLAGS_DOWN) || (is_on_link && hop.interface_index == 0))
            continue;
        if (is_on_link)
            hop.gateway = *address;
        table_hops_add(&hops, &hop);
    }
    ARRAY_CLEAR(&routes);
    return hops;
}

bool gateways_resolve(struct gateways *gateways)
{
    bool changed = false;

    for (size_t i = 0; i < gateways->count; i++) {
        const struct table_hops hops = resolve(&gateways->at[i].address);

        changed |= memcmp(&hops, &gateways->at[i].hops, sizeof hops) != 0;
        gateways->at[i].hops = hops;
    }
    return changed;
}

void gateways_set(struct gateways *gateways, struct addresses *addresses)
{
    ARRAY_CLEAR(gateways);
    if (addresses->count > 0)
        qsort(addresses->at, addresses->count, sizeof *addresses->at, compare_addresses);
    for (size_t i = 0; i < addresses->count; i++) {
        if (i == 0 || !prefix_equal(&addresses->at[i - 1], &addresses->at[i]))
            ARRAY_ADD(gateways)->address = addresses->at[i];
    }
    gateways_resolve(gateways);
}

void gateways_add_hops(const struct gateways *gateways, const struct prefix *address,
                       struct table_hops *hops)
{
    const struct gateway *gateway =
        gateways->count > 0
            ? bsearch(address, gateways->at, gateways->count, sizeof *gateway, compare_addresses)
            : NULL;

    for (size_t i = 0; gateway && i < gateway->hops.count; i++)
        table_hops_add(hops, &gateway->hops.at[i]);
}
