/* The route calls for IPv4 alone, which take a MIB_IPFORWARDROW. */
#include <string.h>

#include "iphlpapi/ask/old_table.h"

static void route_to_old_row(const union helper_item *item, void *row)
{
    const struct helper_route *route = &item->route;
    const bool is_direct = !nexthop_has_gateway(&route->nexthop);
    MIB_IPFORWARDROW *to = row;

    *to = (MIB_IPFORWARDROW){
        .dwForwardMask = ipv4_mask(route->prefix.length > 32 ? 32 : route->prefix.length),
        .dwForwardIfIndex = route->nexthop.interface_index,
        .dwForwardType = is_direct ? MIB_IPROUTE_TYPE_DIRECT : MIB_IPROUTE_TYPE_INDIRECT,
        .dwForwardProto = route->protocol,
        .dwForwardAge = route->age_seconds,
        .dwForwardMetric1 = helper_complete_metric(route->metric, route->interface_metric),
    };
    memcpy(&to->dwForwardDest, route->prefix.bytes, IPV4_BYTES);
    if (route->nexthop.gateway.family != FAMILY_IPV6)
        memcpy(&to->dwForwardNextHop,
               is_direct ? route->link_address : route->nexthop.gateway.bytes, IPV4_BYTES);
}

static DWORD change(const char *call, enum helper_verb verb, const MIB_IPFORWARDROW *row)
{
    if (!row)
        return refuse(call, "the row is NULL");

    const struct prefix gateway = ipv4_address(row->dwForwardNextHop);
    struct helper_message question = helper_question(verb, HELPER_ROUTE);
    struct helper_route *route = &question.item.route;

    route->prefix = ipv4_address(row->dwForwardDest);
    route->prefix.length = (uint8_t)__builtin_popcount(row->dwForwardMask);
    route->nexthop = nexthop_via(&gateway, row->dwForwardIfIndex);
    if (row->dwForwardMask != ipv4_mask(route->prefix.length))
        return refuse(call, "dwForwardMask has holes");
    if (!prefix_is_valid(&route->prefix))
        return refuse(call, "dwForwardDest has bits set outside the mask");
    if (row->dwForwardIfIndex == 0)
        return refuse(call, "dwForwardIfIndex is 0");
    if (verb != HELPER_DELETE_ROUTE) {
        if (row->dwForwardProto != MIB_IPPROTO_NETMGMT)
            return refuse(call, "dwForwardProto is not MIB_IPPROTO_NETMGMT");
        route->flags = HELPER_COMPLETE_METRIC;
        route->metric = row->dwForwardMetric1;
        route->site_prefix_length = HELPER_UNSPECIFIED_LENGTH;
        route->protocol = HELPER_UNSPECIFIED;
        route->valid_seconds = HELPER_FOREVER;
        route->preferred_seconds = HELPER_FOREVER;
    }
    return ask_for_change(call, &question);
}

DWORD WINAPI CreateIpForwardEntry(MIB_IPFORWARDROW *row)
{
    return change(__func__, HELPER_CREATE_ROUTE, row);
}

DWORD WINAPI SetIpForwardEntry(MIB_IPFORWARDROW *row)
{
    return change(__func__, HELPER_SET_ROUTE, row);
}

DWORD WINAPI DeleteIpForwardEntry(MIB_IPFORWARDROW *row)
{
    const DWORD error = change(__func__, HELPER_DELETE_ROUTE, row);

    return error == ERROR_FILE_NOT_FOUND ? ERROR_NOT_FOUND : error;
}

/* The policy is always 0. The mask and the interface only settle what Windows leaves open. */
static int row_order(const void *first, const void *second)
{
    const MIB_IPFORWARDROW *a = first;
    const MIB_IPFORWARDROW *b = second;
    int order = address_number_order(a->dwForwardDest, b->dwForwardDest);

    order = order ? order : order_numbers(a->dwForwardProto, b->dwForwardProto);
    order = order ? order : address_number_order(a->dwForwardNextHop, b->dwForwardNextHop);
    order = order ? order : address_number_order(a->dwForwardMask, b->dwForwardMask);
    return order ? order : order_numbers(a->dwForwardIfIndex, b->dwForwardIfIndex);
}

static DWORD read_table(const char *call, bool sorted, struct rows *rows)
{
    *rows = rows_with_format(HELPER_ROUTE,
                             (struct row_format){offsetof(MIB_IPFORWARDTABLE, table),
                                                 sizeof(MIB_IPFORWARDROW), route_to_old_row});

    /* These rows have no LUID, so the links need not be listed first. */
    const DWORD error = ask_about(call, HELPER_LIST_ROUTES, FAMILY_IPV4, 0, rows);

    if (sorted)
        rows_sort(rows, row_order);
    if (error != NO_ERROR || rows->count > 0)
        return error;
    rows_free(rows);
    return ERROR_NO_DATA;
}

DWORD WINAPI GetIpForwardTable(MIB_IPFORWARDTABLE *table, ULONG *size, BOOL sorted)
{
    return table_to_buffer(__func__, read_table, sorted, table, size);
}

DWORD WINAPI AllocateAndGetIpForwardTableFromStack(MIB_IPFORWARDTABLE **table, BOOL sorted,
                                                   HANDLE heap, DWORD flags)
{
    return table_to_heap(__func__, read_table, sorted, (void **)table, heap, flags);
}

DWORD WINAPI GetBestRoute(DWORD destination, DWORD source, MIB_IPFORWARDROW *row)
{
    struct helper_message question = helper_question(HELPER_FIND_BEST, HELPER_LOOKUP);
    union helper_item found;

    if (!row)
        return refuse(__func__, "the place for the row is NULL");
    question.item.lookup.destination = ipv4_address(destination);
    if (source != 0)
        question.item.lookup.source = ipv4_address(source);

    const DWORD error = ask_for_item(__func__, &question, HELPER_BEST, &found);

    if (error == NO_ERROR)
        route_to_old_row(&found, row);
    return error;
}
