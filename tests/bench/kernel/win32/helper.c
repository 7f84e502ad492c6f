/* bench-helper.exe ROUTES: the client of IP Helper that rtm-run runs. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <winsock2.h>

#include <ws2tcpip.h>

#include <iphlpapi.h>

#include "bench/kernel/orders.h"
#include "bench/meters.h"
#include "bench/work.h"

static struct work work;
static NET_IFINDEX probe_link;

static DWORD ipv4_at(const uint8_t bytes[4])
{
    DWORD address;

    memcpy(&address, bytes, sizeof address);
    return address;
}

/* It asks for no routes, so that the first timed call pays for rtm-run's copy of them. */
static uint32_t plan(const char *routes)
{
    MIB_UNICASTIPADDRESS_TABLE *table;

    work = work_plan(32, *routes ? routes : NULL);
    work_plan_lookups(&work);
    must_hold(GetUnicastIpAddressTable(AF_INET, &table) == NO_ERROR, "the list of addresses");
    for (const MIB_UNICASTIPADDRESS_ROW *row = table->Table; row < table->Table + table->NumEntries;
         row++)
        if (memcmp(&row->Address.Ipv4.sin_addr, PROBE_GATEWAY, 3) == 0)
            probe_link = row->InterfaceIndex;
    FreeMibTable(table);
    return 0;
}

static uint32_t add_few(void)
{
    for (uint32_t i = 0; i < FEW_ROUTES; i++) {
        MIB_IPFORWARDROW row = {.dwForwardDest = htonl(0x0a000000 | i << 8),
                                .dwForwardMask = htonl(0xffffff00),
                                .dwForwardNextHop = ipv4_at(PROBE_GATEWAY),
                                .dwForwardIfIndex = probe_link,
                                .dwForwardProto = MIB_IPPROTO_NETMGMT,
                                .dwForwardMetric1 = 1};

        must_hold(CreateIpForwardEntry(&row) == NO_ERROR, "CreateIpForwardEntry");
    }
    return 0;
}

static uint32_t look_up(uint32_t count)
{
    uint32_t too_short = 0;

    for (const struct lookup *lookup = work.lookups; lookup < work.lookups + count; lookup++) {
        MIB_IPFORWARDROW row;

        must_hold(GetBestRoute(ipv4_at(lookup->address.bytes), 0, &row) == NO_ERROR,
                  "GetBestRoute");
        too_short += __builtin_popcount(row.dwForwardMask) < lookup->answer &&
                     row.dwForwardProto != MIB_IPPROTO_LOCAL;
    }
    return too_short;
}

static HANDLE open_fifo(const char *path, DWORD access)
{
    HANDLE fifo =
        CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);

    must_hold(fifo != INVALID_HANDLE_VALUE, path);
    return fifo;
}

static uint32_t ask_for_echoes(void)
{
    HANDLE up = open_fifo("Z:" ECHO_UP, GENERIC_WRITE);
    HANDLE down = open_fifo("Z:" ECHO_DOWN, GENERIC_READ);
    uint8_t bytes[ECHO_BYTES] = {0};
    DWORD size;

    for (uint32_t i = 0; i < ROUND_TRIPS; i++)
        must_hold(WriteFile(up, bytes, sizeof bytes, &size, NULL) &&
                      ReadFile(down, bytes, sizeof bytes, &size, NULL) && size == sizeof bytes,
                  "an echo");
    CloseHandle(up);
    CloseHandle(down);
    return 0;
}

static uint32_t read_table(void)
{
    MIB_IPFORWARD_TABLE2 *table;

    must_hold(GetIpForwardTable2(AF_INET, &table) == NO_ERROR, "GetIpForwardTable2");

    const uint32_t count = table->NumEntries;

    FreeMibTable(table);
    return count;
}

#define FIND(module, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(module, #name))

static uint32_t list_adapters(const char *dll, bool by_old_call)
{
    static uint64_t buffer[8192];
    HMODULE module = LoadLibraryA(dll);

    for (uint32_t i = 0; i < ADAPTER_CALLS; i++) {
        ULONG size = sizeof buffer;
        const ULONG error =
            by_old_call ? FIND(module, GetAdaptersInfo)((void *)buffer, &size)
                        : FIND(module, GetAdaptersAddresses)(AF_UNSPEC, GAA_FLAG_INCLUDE_GATEWAYS,
                                                             NULL, (void *)buffer, &size);

        must_hold(error == NO_ERROR, "the list of adapters");
    }
    return 0;
}

static uint32_t obey(enum order order, const char *routes)
{
    switch (order) {
    case PLAN:
        return plan(routes);
    case ADD_FEW:
        return add_few();
    case LOOK_UP_ONCE:
        return look_up(1);
    case LOOK_UP:
        return look_up(ROUND_TRIPS);
    case ASK_FOR_ECHOES:
        return ask_for_echoes();
    case OUR_ADDRESSES:
    case OUR_INFO:
        return list_adapters("iphlpapi.dll", order == OUR_INFO);
    case WINES_ADDRESSES:
    case WINES_INFO:
        return list_adapters("iphlpapi_wine.dll", order == WINES_INFO);
    default:
        must_hold(order == READ_TABLE, "the order");
        return read_table();
    }
}

int main(int count, char **arguments)
{
    must_hold(count == 2, "the command line");
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    for (int order; (order = getchar()) != EOF;) {
        const uint32_t answer = obey((enum order)order, arguments[1]);

        fwrite(&answer, sizeof answer, 1, stdout);
        fflush(stdout);
    }
    return 0;
}
