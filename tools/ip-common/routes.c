/* Each function makes one call of IP Helper, and converts to or from its MIB_IPFORWARD_ROW2. */
#include "routes.h"

#include <stdlib.h>

struct prefix on_link(enum family family)
{
    return (struct prefix){.family = (uint8_t)family, .length = full_length(family)};
}

struct ip_route ip_route_to(const struct prefix *prefix, uint32_t metric)
{
    return (struct ip_route){.prefix = *prefix,
                             .gateway = on_link(prefix->family),
                             .metric = metric,
                             .valid_seconds = LIFETIME_INFINITE,
                             .preferred_seconds = LIFETIME_INFINITE};
}

static MIB_IPFORWARD_ROW2 to_row(const struct ip_route *route)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.DestinationPrefix =
        (IP_ADDRESS_PREFIX){address_to_socket(&route->prefix, 0), route->prefix.length};
    row.NextHop = address_to_socket(&route->gateway, 0);
    row.InterfaceIndex = route->interface_index;
    row.Metric = route->metric;
    row.ValidLifetime = route->valid_seconds;
    row.PreferredLifetime = route->preferred_seconds;
    row.SitePrefixLength = route->site_prefix_length;
    row.Publish = route->publish;
    row.Loopback = FALSE;
    return row;
}

static struct ip_route from_row(const MIB_IPFORWARD_ROW2 *row)
{
    struct ip_route route = {
        .prefix = address_from_socket(&row->DestinationPrefix.Prefix),
        .gateway = address_from_socket(&row->NextHop),
        .interface_index = row->InterfaceIndex,
        .metric = row->Metric,
        .valid_seconds = row->ValidLifetime,
        .preferred_seconds = row->PreferredLifetime,
        .site_prefix_length = row->SitePrefixLength,
        .publish = row->Publish,
        .is_local = row->Protocol == MIB_IPPROTO_LOCAL,
        .is_implied = row->Origin == NlroWellKnown,
    };

    route.prefix.length = row->DestinationPrefix.PrefixLength;
    return route;
}

static MIB_IPFORWARD_ROW2 to_new_row(const struct ip_route *route)
{
    MIB_IPFORWARD_ROW2 row = to_row(route);

    row.Protocol = MIB_IPPROTO_NETMGMT;
    return row;
}

DWORD ip_route_create(const struct ip_route *route)
{
    const MIB_IPFORWARD_ROW2 row = to_new_row(route);

    return CreateIpForwardEntry2(&row);
}

void ip_routes_change(struct ip_change changes[], uint32_t count)
{
    static struct row_change rows[HELPER_MOST_AHEAD];

    for (uint32_t i = 0; i < count; i++)
        rows[i] = (struct row_change){to_new_row(&changes[i].route), changes[i].deletes, NO_ERROR};
    PRIVATE_CALL(RtmWineChangeRoutes)(rows, count);
    for (uint32_t i = 0; i < count; i++)
        changes[i].status = rows[i].error;
}

DWORD ip_route_set(const struct ip_route *route)
{
    const MIB_IPFORWARD_ROW2 row = to_row(route);

    return SetIpForwardEntry2(&row);
}

DWORD ip_route_delete(const struct ip_route *key)
{
    const MIB_IPFORWARD_ROW2 row = to_row(key);

    return DeleteIpForwardEntry2(&row);
}

DWORD ip_route_get(const struct ip_route *key, struct ip_route *route)
{
    MIB_IPFORWARD_ROW2 row = to_row(key);
    const DWORD status = GetIpForwardEntry2(&row);

    if (status == NO_ERROR)
        *route = from_row(&row);
    return status;
}

DWORD ip_routes_read(enum family family, const struct prefix *only, struct ip_routes *routes)
{
    MIB_IPFORWARD_TABLE2 *table = NULL;
    const DWORD status = GetIpForwardTable2(family == FAMILY_IPV6 ? AF_INET6 : AF_INET, &table);

    *routes = (struct ip_routes){0};
    /* An empty table, or a kernel without IPv6. */
    if (status != NO_ERROR)
        return status == ERROR_NOT_FOUND || status == ERROR_NOT_SUPPORTED ? NO_ERROR : status;
    routes->at = malloc((table->NumEntries + 1) * sizeof *routes->at);
    for (size_t i = 0; routes->at && i < table->NumEntries; i++) {
        struct ip_route route = from_row(table->Table + i);

        route.rank = route.is_implied ? 0 : (uint32_t)i + 1;
        if (!only || prefix_equal(&route.prefix, only))
            routes->at[routes->count++] = route;
    }
    FreeMibTable(table);
    return routes->at ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}
