/*
 * iph-vpn.exe SERVER TUNNEL-GATEWAY TUNNEL-GATEWAY6: the routing half of a VPN client.
 *
 * It pins a route to its server through the machine's gateway, and sends all else into the tunnel.
 * When the default route changes, it moves the pin. It never cleans up: it expects to be killed.
 */
#include <stdio.h>
#include <stdlib.h>

#include "api/iphelper/addresses.h"

static MIB_IPFORWARDROW pin;
static HANDLE default_has_changed;

static void must_succeed(DWORD status, const char *what)
{
    if (status == NO_ERROR)
        return;
    fprintf(stderr, "cannot %s: error %lu\n", what, status);
    exit(EXIT_FAILURE);
}

static void pin_server_through(const MIB_IPFORWARDROW *way)
{
    pin.dwForwardIfIndex = way->dwForwardIfIndex;
    pin.dwForwardNextHop = way->dwForwardNextHop;
    pin.dwForwardMetric1 = way->dwForwardMetric1;
    must_succeed(CreateIpForwardEntry(&pin), "pin the server's route");
    printf("pinned through %s\n", spell_ipv4(pin.dwForwardNextHop).chars);
}

static void send_into_tunnel(const char *prefix, const char *gateway)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.DestinationPrefix = prefix_of(prefix);
    row.NextHop = address_of(gateway);
    row.Metric = 0;
    must_succeed(GetBestInterfaceEx((SOCKADDR *)&row.NextHop, &row.InterfaceIndex),
                 "find the tunnel");
    must_succeed(CreateIpForwardEntry2(&row), "add a route into the tunnel");
}

static void WINAPI hear_route(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    (void)context;
    if (row->DestinationPrefix.PrefixLength == 0 && type != MibDeleteInstance)
        SetEvent(default_has_changed);
}

/* A lookup would find the tunnel by now. */
static void follow_default_route(void)
{
    const MIB_IPFORWARDROW *best = NULL;
    DWORD status;
    MIB_IPFORWARDTABLE *table = fetch_old_table(false, &status);

    must_succeed(status, "read the table");
    for (const MIB_IPFORWARDROW *row = table->table; row < table->table + table->dwNumEntries;
         row++)
        if (row->dwForwardMask == 0 && (!best || row->dwForwardMetric1 < best->dwForwardMetric1))
            best = row;
    if (best && best->dwForwardNextHop != pin.dwForwardNextHop) {
        must_succeed(DeleteIpForwardEntry(&pin), "unpin the server's route");
        pin_server_through(best);
    }
    free(table);
}

int main(int count, char **arguments)
{
    MIB_IPFORWARDROW way;
    HANDLE listener;

    if (count != 4)
        return EXIT_FAILURE;
    pin = (MIB_IPFORWARDROW){.dwForwardDest = inet_addr(arguments[1]),
                             .dwForwardMask = mask_of(32),
                             .dwForwardProto = MIB_IPPROTO_NETMGMT};
    default_has_changed = CreateEventW(NULL, FALSE, FALSE, NULL);
    must_succeed(NotifyRouteChange2(AF_INET, hear_route, NULL, FALSE, &listener), "listen");
    must_succeed(GetBestRoute(pin.dwForwardDest, 0, &way), "find the gateway");
    pin_server_through(&way);
    send_into_tunnel("0.0.0.0/1", arguments[2]);
    send_into_tunnel("128.0.0.0/1", arguments[2]);
    send_into_tunnel("2000::/3", arguments[3]);
    puts("connected");
    for (;;) {
        fflush(stdout);
        WaitForSingleObject(default_has_changed, INFINITE);
        follow_default_route();
    }
}
