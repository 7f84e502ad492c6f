/* Builds the MIB's rows from the manager's interfaces, from rtm.dll and from IP Helper. */
#include "rtmhost/mib/mib_rows.h"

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

static bool for_each_interface(void (*append)(const struct interface *, struct bytes *),
                               struct bytes *rows)
{
    struct state state = state_hold();

    for (size_t i = 0; i < state.interfaces->count; i++)
        append(&state.interfaces->at[i], rows);
    state_release(&state);
    return true;
}

bool mib_interface_rows(struct bytes *rows)
{
    return for_each_interface(append_interface, rows);
}

bool mib_status_rows(struct bytes *rows)
{
    return for_each_interface(append_status, rows);
}

bool mib_address_rows(struct bytes *rows)
{
    return for_each_interface(append_addresses, rows);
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

bool mib_forward_rows(struct bytes *rows)
{
    struct table_routes routes;
    const bool complete = lookup_all(FAMILY_IPV4, RTM_BEST_PROTOCOL, &routes);

    append_routes(&routes, rows);
    return complete;
}

void mib_best_rows(uint32_t address, struct bytes *rows)
{
    const struct prefix wanted = ipv4_address(address);
    struct table_routes routes;

    lookup_address(&wanted, &routes);
    append_routes(&routes, rows);
}

static bool append_if_read(DWORD status, const void *row, size_t size, struct bytes *rows)
{
    if (status == NO_ERROR)
        bytes_append(rows, row, size);
    return status == NO_ERROR;
}

bool mib_ip_statistics(struct bytes *rows)
{
    MIB_IPSTATS row = {0};
    return append_if_read(GetIpStatistics(&row), &row, sizeof row, rows);
}

bool mib_icmp_statistics(struct bytes *rows)
{
    MIB_ICMP row = {0};
    return append_if_read(GetIcmpStatistics(&row), &row, sizeof row, rows);
}

bool mib_tcp_statistics(struct bytes *rows)
{
    MIB_TCPSTATS row = {0};
    return append_if_read(GetTcpStatistics(&row), &row, sizeof row, rows);
}

bool mib_udp_statistics(struct bytes *rows)
{
    MIB_UDPSTATS row = {0};
    return append_if_read(GetUdpStatistics(&row), &row, sizeof row, rows);
}
