/* Joins IP Helper's tables of links, of their rows for each family, and of addresses. */
#include "links.h"

#include <stdlib.h>
#include <wchar.h>

#include "lib/base/array.h"
#include "lib/base/order.h"

static int compare_links(const void *a, const void *b)
{
    return order_numbers(((const struct link *)a)->index, ((const struct link *)b)->index);
}

static void describe(const MIB_IF_ROW2 *row, const MIB_IPINTERFACE_TABLE *families,
                     struct link *link)
{
    *link = (struct link){.index = row->InterfaceIndex,
                          .guid = row->InterfaceGuid,
                          .is_loopback = row->Type == IF_TYPE_SOFTWARE_LOOPBACK,
                          .enabled = row->AdminStatus == NET_IF_ADMIN_STATUS_UP,
                          .bytes_in = row->InOctets,
                          .bytes_out = row->OutOctets,
                          .has_mac = row->PhysicalAddressLength == MAC_BYTES};
    link->is_of_run = !link->is_loopback && !row->InterfaceAndOperStatusFlags.HardwareInterface;
    memcpy(link->mac, row->PhysicalAddress, MAC_BYTES);
    utf16_to_utf8(row->Alias, wcslen(row->Alias), link->name, sizeof link->name - 1);
    for (size_t i = 0; i < families->NumEntries; i++) {
        const MIB_IPINTERFACE_ROW *each = families->Table + i;
        const enum family family = each->Family == AF_INET6 ? FAMILY_IPV6 : FAMILY_IPV4;

        if (each->InterfaceIndex != link->index)
            continue;
        link->of[family].metric = each->Metric;
        link->of[family].mtu = each->NlMtu;
        link->of[family].connected = each->Connected;
    }
}

DWORD links_read(struct links *links)
{
    MIB_IF_TABLE2 *names = NULL;
    MIB_IPINTERFACE_TABLE *families = NULL;
    DWORD status = GetIfTable2(&names);

    *links = (struct links){.on_link = allocate_zeroed(FAMILY_COUNT * sizeof *links->on_link)};
    if (status == NO_ERROR)
        status = GetIpInterfaceTable(AF_UNSPEC, &families);
    if (status == NO_ERROR)
        status = GetUnicastIpAddressTable(AF_UNSPEC, &links->addresses);
    if (status == NO_ERROR) {
        links->at = allocate_zeroed((names->NumEntries + 1) * sizeof *links->at);
        for (size_t i = 0; i < names->NumEntries; i++)
            describe(names->Table + i, families, &links->at[links->count++]);
        qsort(links->at, links->count, sizeof *links->at, compare_links);
    }
    FreeMibTable(names);
    FreeMibTable(families);
    return status;
}

void links_free(struct links *links)
{
    for (enum family family = 0; links->on_link && family < FAMILY_COUNT; family++)
        free(links->on_link[family].routes.at);
    free(links->on_link);
    free(links->at);
    FreeMibTable(links->addresses);
    *links = (struct links){0};
}

const struct link *link_at(const struct links *links, uint32_t index)
{
    const struct link key = {.index = index};

    return links->at ? bsearch(&key, links->at, links->count, sizeof key, compare_links) : NULL;
}

const struct link *link_named(const struct links *links, const char *name)
{
    const struct link *alike = NULL;

    for (size_t i = 0; i < links->count; i++) {
        if (strcmp(links->at[i].name, name) == 0)
            return &links->at[i];
        if (_stricmp(links->at[i].name, name) == 0)
            alike = &links->at[i];
    }
    return alike;
}

struct prefix address_towards(const struct links *links, const struct ip_route *route)
{
    const struct prefix *target =
        prefix_is_zero(&route->gateway) ? &route->prefix : &route->gateway;
    struct prefix first = on_link(route->prefix.family);

    for (size_t i = 0; i < links->addresses->NumEntries; i++) {
        const MIB_UNICASTIPADDRESS_ROW *row = links->addresses->Table + i;
        const struct prefix address = address_from_socket(&row->Address);
        struct prefix subnet = address;

        if (row->InterfaceIndex != route->interface_index || address.family != first.family)
            continue;
        subnet.length = row->OnLinkPrefixLength;
        if (prefix_covers(&subnet, target))
            return address;
        if (prefix_is_zero(&first))
            first = address;
    }
    return first;
}

/* The search for a gateway's link: among subnets, and then among rows too. */
struct reach {
    const struct links *links;
    const struct prefix *gateway;
    uint64_t merit;
    uint32_t index;
    bool has_rival; /* another link reaches the gateway too */
};

/* The longest prefix wins, then a link that is connected, and then the lowest metric. */
static void offer(struct reach *reach, const struct ip_route *route)
{
    const struct link *link = link_at(reach->links, route->interface_index);

    if (!link || route->prefix.length == 0 || !prefix_covers(&route->prefix, reach->gateway))
        return;

    const uint64_t merit = (uint64_t)route->prefix.length << 33 |
                           (uint64_t)link->of[route->prefix.family].connected << 32 |
                           (UINT32_MAX - complete_metric(reach->links, route));

    reach->has_rival |= reach->index != 0 && reach->index != link->index;
    if (merit > reach->merit) {
        reach->merit = merit;
        reach->index = link->index;
    }
}

static const struct ip_routes *on_link_rows(const struct links *links, enum family family)
{
    struct ip_routes *routes = &links->on_link[family].routes;
    size_t kept = 0;

    if (links->on_link[family].were_read)
        return routes;
    links->on_link[family].were_read = ip_routes_read(family, NULL, routes) == NO_ERROR;
    for (size_t i = 0; i < routes->count; i++) {
        if (prefix_is_zero(&routes->at[i].gateway) && !routes->at[i].is_implied)
            routes->at[kept++] = routes->at[i];
    }
    routes->count = kept;
    return routes;
}

/* A lookup would not do: it follows a default route, policy rules, and a tunnel's wide routes. */
uint32_t interface_reaching(const struct links *links, const struct prefix *gateway)
{
    struct reach reach = {.links = links, .gateway = gateway};

    if (prefix_is_zero(gateway))
        return 0;
    for (size_t i = 0; i < links->addresses->NumEntries; i++) {
        const MIB_UNICASTIPADDRESS_ROW *row = links->addresses->Table + i;
        const struct prefix subnet =
            prefix_cut(address_from_socket(&row->Address), row->OnLinkPrefixLength);
        struct ip_route route = ip_route_to(&subnet, UINT32_MAX);

        route.interface_index = row->InterfaceIndex;
        offer(&reach, &route);
    }
    if (reach.index != 0 && !reach.has_rival && !is_link_local(gateway))
        return reach.index;

    const struct ip_routes *rows = on_link_rows(links, gateway->family);

    for (size_t i = 0; i < rows->count; i++)
        offer(&reach, &rows->at[i]);
    return reach.has_rival && is_link_local(gateway) ? 0 : reach.index;
}

struct prefix plain_gateway(const struct links *links, uint32_t index, const struct prefix *gateway)
{
    for (size_t i = 0; i < links->addresses->NumEntries; i++) {
        const MIB_UNICASTIPADDRESS_ROW *row = links->addresses->Table + i;
        const struct prefix address = address_from_socket(&row->Address);

        if (row->InterfaceIndex == index && prefix_equal(&address, gateway))
            return on_link(gateway->family);
    }
    return *gateway;
}

bool route_has_gateway(const struct links *links, const struct ip_route *route,
                       const struct prefix *gateway)
{
    const struct prefix own = plain_gateway(links, route->interface_index, &route->gateway);
    const struct prefix other = plain_gateway(links, route->interface_index, gateway);

    return prefix_equal(&own, &other);
}

uint32_t complete_metric(const struct links *links, const struct ip_route *route)
{
    const struct link *link = link_at(links, route->interface_index);
    const uint64_t sum =
        (uint64_t)route->metric + (link ? link->of[route->prefix.family].metric : 0);

    return sum < UINT32_MAX ? (uint32_t)sum : UINT32_MAX - 1;
}

/* Active routes that tie stay in IP Helper's order, in which the first wins. */
static int compare_routes(void *links, const void *first, const void *second)
{
    const struct ip_route *a = first;
    const struct ip_route *b = second;
    int order = prefix_order(&a->prefix, &b->prefix);

    if (order == 0)
        order = order_numbers(complete_metric(links, a), complete_metric(links, b));
    if (order == 0)
        order = order_numbers(a->rank, b->rank);
    if (order == 0)
        order = memcmp(a->gateway.bytes, b->gateway.bytes, IPV6_BYTES);
    return order != 0 ? order : order_numbers(a->interface_index, b->interface_index);
}

void sort_routes(const struct links *links, void *routes, size_t count, size_t size)
{
    struct links context = links ? *links : (struct links){0}; /* qsort_s takes no constant */

    if (count > 0)
        qsort_s(routes, count, size, compare_routes, &context);
}
