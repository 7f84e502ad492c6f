/* Builds the MIB's rows from the manager's interfaces, from rtm.dll and from IP Helper. */
#include "rtmhost/mib/mib.h"

#include "lib/text/wide.h"
#include "rtmhost/routes/lookup.h"
#include "rtmhost/routes/state.h"

static MIB_IFSTATUS status_of(const struct interface *interface)
{
    return (MIB_IFSTATUS){
        .dwIfIndex = interface->index,
        .dwAdminStatus = interface->enabled ? MIB_IF_ADMIN_STATUS_UP : MIB_IF_ADMIN_STATUS_DOWN,
        .dwOperationalStatus = interface_is_up(interface) ? IF_OPER_STATUS_OPERATIONAL
                                                          : IF_OPER_STATUS_NON_OPERATIONAL,
    };
}

/* The counters are Wine's. The rest agrees with what protocols have been told. */
static void append_interface(const struct interface *interface, struct bytes *rows)
{
    const MIB_IFSTATUS status = status_of(interface);
    MIB_IFROW row = {.dwIndex = interface->index};

    if (GetIfEntry(&row) != NO_ERROR)
        row = (MIB_IFROW){.dwIndex = interface->index, .dwType = interface->type};
    to_wide(interface->guid, row.wszName, COUNT_OF(row.wszName));
    row.dwAdminStatus = status.dwAdminStatus;
    row.dwOperStatus = status.dwOperationalStatus;
    bytes_append(rows, &row, sizeof row);
}

static void append_status(const struct interface *interface, struct bytes *rows)
{
    const MIB_IFSTATUS status = status_of(interface);
    bytes_append(rows, &status, sizeof status);
}

static void append_addresses(const struct interface *interface, struct bytes *rows)
{
    const struct addresses *addresses = &interface->addresses[FAMILY_IPV4];

    for (size_t i = 0; i < addresses->count; i++) {
        const MIB_IPADDRROW row = {.dwAddr = ipv4_bits(&addresses->at[i]),
                                   .dwIndex = interface->index,
                                   .dwMask = RTM_IPV4_MASK_FROM_LEN(addresses->at[i].length),
                                   .dwBCastAddr = 1, /* the host bits of a broadcast */
                                   .dwReasmSize = UINT16_MAX,
                                   .wType = i == 0 ? MIB_IPADDR_PRIMARY : 0};
        bytes_append(rows, &row, sizeof row);
    }
}

/* Frees `routes`. */
static void append_routes(struct table_routes *routes, struct bytes *rows)
{
    for (size_t i = 0; i < routes->count; i++) {
        const struct table_route *route = &routes->at[i];
        const bool is_direct =
            route->protocol == PROTO_IP_LOCAL || prefix_is_zero(&route->hop.gateway);
        const MIB_IPFORWARDROW row = {
            .dwForwardDest = ipv4_bits(&route->dest),
            .dwForwardMask = RTM_IPV4_MASK_FROM_LEN(route->dest.length),
            .dwForwardNextHop =
                route->hop.gateway.family == FAMILY_IPV4 ? ipv4_bits(&route->hop.gateway) : 0,
            .dwForwardIfIndex = route->hop.interface_index,
            .dwForwardType = is_direct ? MIB_IPROUTE_TYPE_DIRECT : MIB_IPROUTE_TYPE_INDIRECT,
            .dwForwardProto = route->protocol,
            .dwForwardMetric1 = route->metric,
            .dwForwardMetric2 = MIB_IPROUTE_METRIC_UNUSED,
            .dwForwardMetric3 = MIB_IPROUTE_METRIC_UNUSED,
            .dwForwardMetric4 = MIB_IPROUTE_METRIC_UNUSED,
            .dwForwardMetric5 = MIB_IPROUTE_METRIC_UNUSED,
        };
        bytes_append(rows, &row, sizeof row);
    }
    ARRAY_CLEAR(routes);
}

void mib_best_rows(uint32_t address, struct bytes *rows)
{
    const struct prefix wanted = ipv4_address(address);
    struct table_routes routes;

    lookup_address(&wanted, &routes);
    append_routes(&routes, rows);
}

static bool append_forward_rows(struct bytes *rows)
{
    struct table_routes routes;
    const bool complete = lookup_all(FAMILY_IPV4, RTM_BEST_PROTOCOL, &routes);

    append_routes(&routes, rows);
    return complete;
}

static bool append_forward_rows_around(uint32_t address, struct bytes *rows)
{
    const struct prefix wanted = ipv4_address(address);
    struct table_routes routes;
    const bool complete = lookup_around(&wanted, &routes);

    append_routes(&routes, rows);
    return complete;
}

static bool append_interfaces_around(uint32_t index, struct bytes *rows)
{
    struct state state = state_hold();
    const struct interface *next = NULL;

    for (size_t i = 0; i < state.interfaces->count; i++) {
        const struct interface *each = &state.interfaces->at[i];

        if (each->index == index)
            append_interface(each, rows);
        else if (each->index > index && (!next || each->index < next->index))
            next = each;
    }
    if (next)
        append_interface(next, rows);
    state_release(&state);
    return true;
}

static bool for_each_interface(void (*append)(const struct interface *, struct bytes *),
                               struct bytes *rows)
{
    struct state state = state_hold();

    for (size_t i = 0; i < state.interfaces->count; i++)
        append(&state.interfaces->at[i], rows);
    state_release(&state);
    return true;
}

static void *append_zeros(struct bytes *rows, size_t size)
{
    return memset(bytes_extend(rows, size), 0, size);
}

bool mib_rows(DWORD id, uint32_t first_index, struct bytes *rows)
{
    switch (id) {
    case IF_TABLE:
        return for_each_interface(append_interface, rows);
    case IF_ROW:
        return append_interfaces_around(first_index, rows);
    case IF_NUMBER:
    case IF_STATUS:
        return for_each_interface(append_status, rows);
    case IP_ADDRTABLE:
    case IP_ADDRROW:
        return for_each_interface(append_addresses, rows);
    case IP_STATS:
        return GetIpStatistics(append_zeros(rows, sizeof(MIB_IPSTATS))) == NO_ERROR;
    case ICMP_STATS:
        return GetIcmpStatistics(append_zeros(rows, sizeof(MIB_ICMP))) == NO_ERROR;
    case TCP_STATS:
        return GetTcpStatistics(append_zeros(rows, sizeof(MIB_TCPSTATS))) == NO_ERROR;
    case UDP_STATS:
        return GetUdpStatistics(append_zeros(rows, sizeof(MIB_UDPSTATS))) == NO_ERROR;
    case IP_FORWARDROW:
        return append_forward_rows_around(first_index, rows);
    default: /* IP_FORWARDNUMBER and IP_FORWARDTABLE */
        return append_forward_rows(rows);
    }
}
